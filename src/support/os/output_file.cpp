#include "support/os/output_file.hpp"

#include "support/os/files.hpp"

#include <fmt/format.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace weft {
namespace {

namespace fs = std::filesystem;

/// Unlike fs::canonical, it follows a link to a file that is yet to be made. Empty if the path
/// names a descriptor.
fs::path follow_links(fs::path path) {
  for (path = fs::absolute(path); fs::is_symlink(path);
       path = path.parent_path() / fs::read_symlink(path))
    if (fs::canonical(path.parent_path()).native().starts_with("/proc/"))
      return {};
  return path;
}

bool forbids_replacing(int code) {
  return code == EACCES || code == EPERM || code == EROFS || code == EBUSY;
}

} // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  const bool existed = access(path_.c_str(), F_OK) == 0;
  const std::string action = fmt::format("cannot write '{}'", path_.native());
  Descriptor file = moved_out_of_the_way(
      open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666), action);
  target_ = follow_links(path_);
  if (!existed)
    fs::remove(target_);
  else if (!fs::is_regular_file(target_))
    stream_ = std::move(file);
}

void OutputFile::write(std::string_view bytes) const {
  write([&](const Sink& sink) { sink(bytes); });
}

void OutputFile::write(const Content& content) const {
  if (stream_)
    fill(stream_.get(), content);
  else if (!replace(content))
    overwrite(content);
}

bool OutputFile::replace(const Content& content) const {
  struct stat old{};
  const bool exists = stat(target_.c_str(), &old) == 0;
  if (exists && old.st_nlink > 1)
    return false;
  std::string draft = target_.parent_path() / ".weft-draft-XXXXXX";
  const Descriptor file(mkostemp(draft.data(), O_CLOEXEC));
  try {
    if (!file)
      fail(errno);
    const mode_t mask = umask(0);
    umask(mask);
    if (exists)
      std::ignore = fchown(file.get(), old.st_uid, old.st_gid);
    fchmod(file.get(), exists ? old.st_mode : 0666 & ~mask);
    fill(file.get(), content);
    // Some file systems find out only now that they are full.
    if (fsync(file.get()) != 0 || rename(draft.c_str(), target_.c_str()) != 0)
      fail(errno);
    return true;
  } catch (const std::exception& error) {
    if (file)
      unlink(draft.c_str());
    const auto* const cause = dynamic_cast<const std::system_error*>(&error);
    if (!exists || !cause || !forbids_replacing(cause->code().value()))
      throw;
    return false;
  }
}

void OutputFile::overwrite(const Content& content) const {
  off_t size = 0;
  content([&](std::string_view piece) { size += std::ssize(piece); });
  const Descriptor file(open(target_.c_str(), O_WRONLY | O_CLOEXEC));
  struct stat old{};
  if (!file || fstat(file.get(), &old) != 0)
    fail(errno);
  if (const int error = size == 0 ? 0 : posix_fallocate(file.get(), 0, size)) {
    std::ignore = ftruncate(file.get(), old.st_size);
    fail(error);
  }
  fill(file.get(), content);
  if (ftruncate(file.get(), size) != 0 || fsync(file.get()) != 0)
    fail(errno);
}

void OutputFile::fill(int file, const Content& content) const {
  constexpr size_t batch = 1 << 16;
  const std::string name = fmt::format("'{}'", path_.native());
  std::string waiting;
  content([&](std::string_view piece) {
    waiting += piece;
    if (waiting.size() >= batch)
      write_all(file, std::exchange(waiting, {}), name);
  });
  write_all(file, waiting, name);
}

void OutputFile::fail(int code) const {
  const std::string action = fmt::format("cannot write '{}'", path_.native());
  errno = code;
  throw_system_error(action);
}

} // namespace weft
