// The files that WEFT_CHECK and WEFT_TRACE name, to which every process of a program appends.
//
// A process that cannot append a record sets the file's sticky bit, which needs neither room nor a
// descriptor. A reader then knows that the file is not whole.
#pragma once

#include "support/descriptor.hpp"

#include <filesystem>
#include <mutex>
#include <string_view>

namespace weft {

class RecordFile {
public:
  RecordFile(const char* setting, const std::filesystem::path& path)
      : setting_(setting), path_(path) {}

  /// False if this record or an earlier one is lost. The first time, it says why on stderr.
  bool append(std::string_view record) noexcept;

private:
  const char* setting_;
  const std::filesystem::path& path_;
  std::mutex mutex_;
  KeptDescriptor file_;
  bool failed_ = false;
};

bool has_lost_records(const std::filesystem::path& path);

} // namespace weft
