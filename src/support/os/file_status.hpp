// What a cache must know about files that others share. Nothing here throws.
#pragma once

#include "support/os/descriptor.hpp"

#include <chrono>
#include <filesystem>
#include <optional>

namespace weft {

struct FileStatus {
  uint64_t size;
  std::chrono::system_clock::time_point modified;
  bool is_own; ///< It is this user's, and nobody else may write it
};

/// These give none unless it is a regular file.
std::optional<FileStatus> status_of(const Descriptor& file);
std::optional<FileStatus> status_of(const std::filesystem::path& path);
/// A symbolic link is not followed.
std::optional<FileStatus> status_of_entry(const std::filesystem::path& path);

/// These do not wait, even for a pipe. The descriptor is empty if they fail.
Descriptor open_to_read(const std::filesystem::path& path);
/// A new file is its owner's alone, and a symbolic link is refused.
Descriptor open_to_append(const std::filesystem::path& path);

/// Sets its time to now.
void touch(const Descriptor& file);
void shorten(const Descriptor& file, uint64_t size);

} // namespace weft
