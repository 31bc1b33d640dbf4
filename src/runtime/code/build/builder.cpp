#include "runtime/code/build/builder.hpp"

#include "artifact/channel.hpp"
#include "artifact/wire.hpp"
#include "runtime/code/build/build_cache.hpp"
#include "runtime/code/build/compiler_pool.hpp"
#include "runtime/code/build/kept_files.hpp"
#include "runtime/code/build/visible_source.hpp"
#include "support/log.hpp"
#include "support/os/limits.hpp"
#include "support/settings.hpp"
#include "support/trace.hpp"

#include <fmt/format.h>

namespace weft {
namespace {

template <class Reply>
Reply failure(std::string_view reason) {
  Reply reply;
  reply.log = fmt::format("error: {}\n", reason);
  return reply;
}

/// Clang, lld and the dynamic loader word such failures themselves.
void name_memory_limit(std::string& log) {
  const auto says = [&](const char* words) { return log.find(words) != std::string::npos; };
  const std::string note = note_on_memory_limit();
  if (!note.empty() && !says("`ulimit") &&
      (says("Cannot allocate memory") || says("failed to map segment")))
    log += fmt::format("note: the compiler ran out of memory{}\n", note);
}

template <class Reply>
Reply compile(const Request& request) {
  try {
    Reply reply = decode<Reply>(ask_compiler(encode(request)));
    name_memory_limit(reply.log);
    return reply;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    return failure<Reply>(error.what());
  }
}

BuildReply compile_request(const BuildRequest& request) {
  return compile<BuildReply>(request);
}

KernelCode compile_request(const JoinRequest& request) {
  return compile<KernelCode>(request);
}

KernelCode compile_request(CodeRequest request, const Bytes& module) {
  if (KernelCode code = compile<KernelCode>(request); !code.needs_module)
    return code;
  request.module = module;
  return compile<KernelCode>(std::move(request));
}

template <class Reply, class SomeRequest, class... Module>
Reply answer(const SomeRequest& request, const std::string& name, const Module&... module) {
  const uint64_t start = now_ns();
  const std::string key = request_key(request);
  std::optional<Reply> reply = find_cached(key, request);
  const bool cached = reply.has_value();
  if (!cached) {
    reply = compile_request(request, module...);
    store_cached(key, request, *reply);
  }
  const uint64_t end = now_ns();
  trace({.kind = cached ? SpanKind::cached_build : SpanKind::build,
         .name = name,
         .start_ns = start,
         .end_ns = end});
  if (settings().log)
    log(fmt::format("{}: {} in {:.1f} ms", name, cached ? "found in the cache" : "compiled",
                    static_cast<double>(end - start) / 1e6));
  return std::move(*reply);
}

} // namespace

BuildReply build_module(const BuildRequest& request) {
  if (request.source.size() > max_source_size)
    return failure<BuildReply>(fmt::format("the source has {} bytes, but the limit is {} MiB",
                                           request.source.size(), max_source_size >> 20));
  if (!settings().keep_files.empty())
    keep_source(request);
  if (request.target.debugged || request.target.checked)
    return answer<BuildReply>(with_visible_source(request), request.source_name);
  return answer<BuildReply>(request, request.source_name);
}

KernelCode generate_code(const CodeRequest& request, const Bytes& module) {
  const std::string name = "kernel " + request.kernel;
  if (settings().keep_files.empty())
    return answer<KernelCode>(request, name, module);
  CodeRequest with_listings = request;
  with_listings.listings = true;
  KernelCode code = answer<KernelCode>(with_listings, name, module);
  keep_listings(with_listings, code);
  return code;
}

KernelCode generate_joined_code(JoinRequest request) {
  request.code.listings = !settings().keep_files.empty();
  KernelCode code = answer<KernelCode>(request, "kernel " + request.kernel.name);
  if (request.code.listings) {
    request.code.module_digest = request_key(request); // It tells the files of two joins apart.
    keep_listings(request.code, code);
  }
  return code;
}

} // namespace weft
