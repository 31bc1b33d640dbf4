// The files that WEFT_CHECK and WEFT_TRACE name, to which every process of a program appends.
//
// The `weft` command names a file in its own memory, which no full disk can spoil. A process in
// another namespace, or of another user, cannot reach that through /proc. It takes the spare file,
// which the same variable with _SPARE at its end names.
//
// A process that cannot append a record sets the file's sticky bit, which needs neither room nor a
// descriptor. A reader then knows that the file is not whole.
#pragma once

#include "support/os/descriptor.hpp"

#include <filesystem>
#include <mutex>
#include <string_view>

namespace weft {

class RecordFile {
public:
  /// The name of the command's file in memory.
  static constexpr const char* memory_name = "weft-records";
  static constexpr const char* spare_suffix = "_SPARE";

  RecordFile(const char* setting, const std::filesystem::path& path);

  /// False if this record or an earlier one is lost.
  bool append(std::string_view record) noexcept;
  /// Says why on stderr, the first time. Nothing is appended afterwards, since part of a record may
  /// have been written.
  void lose_record(const char* cause) noexcept;

private:
  void choose_and_open();

  const char* setting_;
  std::filesystem::path path_;
  std::filesystem::path spare_;
  std::recursive_mutex mutex_;
  KeptDescriptor file_;
  bool failed_ = false;
};

bool has_lost_records(const std::filesystem::path& path);

} // namespace weft
