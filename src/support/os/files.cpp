#include "support/os/files.hpp"

#include "support/os/descriptor.hpp"
#include "support/os/limits.hpp"

#include <algorithm>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>

namespace weft {
namespace {

std::string note_on_limit_behind(int code) {
  switch (code) {
  case EFBIG:
    return note_on_file_limit();
  case EMFILE:
    return note_on_descriptor_limit();
  case ENOMEM:
    return note_on_memory_limit();
  default:
    return "";
  }
}

[[noreturn]] void fail(int code, const std::string& action) {
  throw std::system_error(code, std::generic_category(), action + note_on_limit_behind(code));
}

[[noreturn]] void fail(int code, const char* verb, const std::filesystem::path& path) {
  fail(code, std::string("cannot ") + verb + " '" + path.string() + "'");
}

uint64_t size_of(int descriptor) {
  struct stat status{};
  return fstat(descriptor, &status) == 0 ? status.st_size : 0;
}

/// These return an errno value, so that their callers can name the file.
int try_read(int descriptor, uint64_t limit, Bytes& bytes) {
  const uint64_t expected = size_of(descriptor);
  if (expected > limit)
    return EFBIG;
  bytes.resize(std::max<uint64_t>(expected + 1, 4096));
  for (size_t used = 0;;) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, &bytes[used], bytes.size() - used));
    if (count < 0)
      return errno;
    used += count;
    if (used > limit)
      return EFBIG;
    if (count == 0) {
      bytes.resize(used);
      return 0;
    }
    if (used == bytes.size())
      bytes.resize(2 * used);
  }
}

int try_write(int descriptor, std::string_view bytes) {
  rlimit limit{};
  struct stat status{};
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
      fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
    const bool appends = (fcntl(descriptor, F_GETFL) & O_APPEND) != 0;
    if ((appends ? status.st_size : lseek(descriptor, 0, SEEK_CUR)) + bytes.size() > limit.rlim_cur)
      return EFBIG;
  }
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, bytes.data(), bytes.size()));
    if (count < 0)
      return errno;
    bytes.remove_prefix(count);
  }
  return 0;
}

/// A network file system may report a full disk only when the file is closed.
int try_write_and_close(int descriptor, std::string_view bytes) {
  const int error = try_write(descriptor, bytes);
  return close(descriptor) != 0 && error == 0 ? errno : error;
}

} // namespace

Bytes read_file(const std::filesystem::path& path, uint64_t limit) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  Bytes bytes;
  if (const int error = file ? try_read(file.get(), limit, bytes) : errno)
    fail(error, "read", path);
  return bytes;
}

Bytes read_all(int descriptor, uint64_t limit) {
  Bytes bytes;
  if (const int error = try_read(descriptor, limit, bytes))
    throw std::system_error(error, std::generic_category(), "cannot read");
  return bytes;
}

void replace_file(const std::filesystem::path& path, std::string_view bytes) {
  std::string temporary = path.string() + ".XXXXXX";
  const int file = mkostemp(temporary.data(), O_CLOEXEC);
  if (file < 0)
    fail(errno, "write", path);
  int error = try_write_and_close(file, bytes);
  if (error == 0 && rename(temporary.c_str(), path.c_str()) != 0)
    error = errno;
  if (error != 0) {
    unlink(temporary.c_str());
    fail(error, "write", path);
  }
}

void write_all(int descriptor, std::string_view bytes, std::string_view what) {
  if (const int error = try_write(descriptor, bytes))
    fail(error, "cannot write " + std::string(what));
}

Descriptor moved_out_of_the_way(int descriptor, std::string_view action) {
  constexpr int first_free_descriptor = 10;
  Descriptor original(descriptor);
  if (original.get() >= first_free_descriptor)
    return original;
  Descriptor moved(original ? fcntl(descriptor, F_DUPFD_CLOEXEC, first_free_descriptor) : -1);
  // fcntl takes a number beyond the process's limit for a wrong argument.
  if (!moved)
    fail(original ? EMFILE : errno, std::string(action));
  return moved;
}

Descriptor memory_file(const char* what, std::string_view bytes) {
  Descriptor file =
      moved_out_of_the_way(memfd_create(what, MFD_CLOEXEC), "cannot make a file in memory");
  write_all(file.get(), bytes, what);
  return file;
}

Descriptor make_unique_file(std::string& path) {
  return moved_out_of_the_way(mkostemp(path.append("XXXXXX").data(), O_CLOEXEC));
}

bool is_readable(const std::filesystem::path& path) {
  return access(path.c_str(), R_OK) == 0;
}

bool is_terminal(int descriptor) {
  return isatty(descriptor) != 0;
}

void with_output_to(const Descriptor& file, const std::function<void()>& function) {
  const Descriptor former(dup(STDOUT_FILENO));
  dup2(file.get(), STDOUT_FILENO);
  function();
  dup2(former.get(), STDOUT_FILENO);
}

std::filesystem::path descriptor_folder() {
  // The links give the numbers that /proc uses, which in a PID namespace may not be getpid()'s.
  const std::filesystem::path proc = "/proc";
  std::error_code error;
  std::filesystem::path folder = proc / read_symlink(proc / "self", error) / "fd";
  // Once the main thread has ended, the process's own folder is empty.
  if (read_symlink(proc / "self/cwd", error).empty())
    folder = proc / read_symlink(proc / "thread-self", error) / "fd";
  return folder;
}

void make_private_directories(const std::filesystem::path& path) {
  if (mkdir(path.c_str(), 0700) == 0 || errno == EEXIST)
    return;
  if (errno != ENOENT || !path.has_relative_path())
    fail(errno, "make the folder", path);
  make_private_directories(path.parent_path());
  if (mkdir(path.c_str(), 0700) != 0 && errno != EEXIST)
    fail(errno, "make the folder", path);
}

void throw_system_error(std::string_view action) {
  const int code = errno;
  fail(code, std::string(action));
}

} // namespace weft
