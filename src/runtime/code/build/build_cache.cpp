#include "runtime/code/build/build_cache.hpp"

#include "artifact/wire.hpp"
#include "runtime/code/build/cache.hpp"
#include "support/digest.hpp"
#include "support/log.hpp"
#include "support/os/file_status.hpp"
#include "support/os/files.hpp"
#include "support/os/installation.hpp"
#include "support/settings.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace weft {
namespace {

namespace fs = std::filesystem;

/// The names, sizes and times of the compiler and its libraries, which are too large to read.
std::string describe_installation() {
  std::vector<std::string> files;
  std::error_code error;
  for (fs::recursive_directory_iterator file(private_directory(), error), end; file != end;
       file.increment(error))
    if (const std::optional<FileStatus> status = status_of(file->path()))
      files.push_back(fmt::format("{} {} {}\n", file->path().native(), status->size,
                                  status->modified.time_since_epoch().count()));
  std::ranges::sort(files);
  return digest(fmt::format("{}\n{}", WEFT_VERSION, fmt::join(files, "")));
}

std::string key_of(const Request& request) {
  static const auto* const installation = new std::string(describe_installation());
  return digest(*installation + digest(encode(request)));
}

/// A build that is the same in every directory is kept under the plain key instead.
std::string key_with_directory(const std::string& key, const BuildRequest& request) {
  return digest(key + request.directory);
}

/// By content, since an edit can keep both the size and the time.
bool is_unchanged(const Dependency& dependency) {
  std::error_code ignored;
  const fs::file_status status = fs::status(dependency.path, ignored);
  if (!fs::exists(status))
    return !dependency.digest;
  return fs::is_regular_file(status) && dependency.digest == digest(read_file(dependency.path));
}

bool cache_is_on() {
  return settings().cache && !settings().cache_dir.empty();
}

Cache user_cache() {
  return {settings().cache_dir, settings().cache_size};
}

template <class Reply>
std::optional<Reply> find(const std::string& key) {
  if (!cache_is_on())
    return std::nullopt;
  try {
    const std::optional<Bytes> bytes = user_cache().find(key);
    if (!bytes)
      return std::nullopt;
    Reply reply = decode<Reply>(*bytes);
    if constexpr (std::is_same_v<Reply, BuildReply>)
      if (!std::ranges::all_of(reply.dependencies, is_unchanged))
        return std::nullopt;
    return reply;
  } catch (const std::exception& error) {
    log(fmt::format("a cache entry is not used: {}", error.what()));
    return std::nullopt;
  }
}

template <class Reply>
void store(const std::string& key, const Reply& reply) {
  if (!cache_is_on())
    return;
  try {
    user_cache().store(key, encode(reply));
  } catch (const std::exception& error) {
    log(fmt::format("a build is not cached: {}", error.what()));
  }
}

/// The best code serves a request for which quick code would do.
std::string key_of_best(CodeRequest request) {
  request.first_items = 0;
  return key_of(request);
}

} // namespace

std::string request_key(const BuildRequest& request) {
  Request anywhere = request;
  std::get<BuildRequest>(anywhere).directory.clear();
  return key_of(anywhere);
}

std::string request_key(const CodeRequest& request) {
  return key_of(request);
}

std::string request_key(const JoinRequest& request) {
  return key_of(request);
}

std::optional<BuildReply> find_cached(const std::string& key, const BuildRequest& request) {
  if (std::optional<BuildReply> reply = find<BuildReply>(key))
    return reply;
  return find<BuildReply>(key_with_directory(key, request));
}

std::optional<KernelCode> find_cached(const std::string& key, const CodeRequest& request) {
  if (request.first_items != 0)
    if (std::optional<KernelCode> best = find<KernelCode>(key_of_best(request)))
      return best;
  return find<KernelCode>(key);
}

std::optional<KernelCode> find_cached(const std::string& key, const JoinRequest& request) {
  return find_cached(key, request.code);
}

void store_cached(const std::string& key, const BuildRequest& request, const BuildReply& reply) {
  if (reply.status == BuildReply::Status::success && reply.cacheable)
    store(reply.depends_on_directory ? key_with_directory(key, request) : key, reply);
}

void store_cached(const std::string& key, const CodeRequest& request, const KernelCode& code) {
  if (code.success)
    store(request.first_items != 0 && code.cpu.quick_items == 0 ? key_of_best(request) : key, code);
}

void store_cached(const std::string& key, const JoinRequest& request, const KernelCode& code) {
  store_cached(key, request.code, code);
}

std::optional<Bytes> find_note(const std::string& key, std::string_view topic) {
  return find<Bytes>(digest(key + std::string(topic)));
}

void store_note(const std::string& key, std::string_view topic, std::string_view note) {
  store(digest(key + std::string(topic)), Bytes(note));
}

} // namespace weft
