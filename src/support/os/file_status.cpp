#include "support/os/file_status.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace weft {
namespace {

template <class Function, class File>
std::optional<FileStatus> ask(Function function, File file) {
  struct stat status{};
  if (function(file, &status) != 0 || !S_ISREG(status.st_mode))
    return std::nullopt;
  return FileStatus{.size = static_cast<uint64_t>(status.st_size),
                    .modified = std::chrono::system_clock::from_time_t(status.st_mtim.tv_sec) +
                                std::chrono::nanoseconds(status.st_mtim.tv_nsec),
                    .is_own =
                        status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0};
}

} // namespace

std::optional<FileStatus> status_of(const Descriptor& file) {
  return ask(fstat, file.get());
}

std::optional<FileStatus> status_of(const std::filesystem::path& path) {
  return ask(stat, path.c_str());
}

std::optional<FileStatus> status_of_entry(const std::filesystem::path& path) {
  return ask(lstat, path.c_str());
}

Descriptor open_to_read(const std::filesystem::path& path) {
  return Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
}

Descriptor open_to_append(const std::filesystem::path& path) {
  return Descriptor(open(
      path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600));
}

void touch(const Descriptor& file) {
  futimens(file.get(), nullptr);
}

void shorten(const Descriptor& file, uint64_t size) {
  std::ignore = ftruncate(file.get(), static_cast<off_t>(size));
}

} // namespace weft
