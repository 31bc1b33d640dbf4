#pragma once

#include "support/trace.hpp"

#include <cstdio>
#include <filesystem>
#include <functional>

namespace weft::cli {

struct RecordedSpan : Span {
  uint32_t process = 0;
  uint32_t thread = 0;

  uint64_t duration_ns() const { return end_ns - start_ns; }
};

/// The file that the traced program wrote. It is read piece by piece, since it may be huge.
class Recording {
public:
  explicit Recording(std::filesystem::path path) : path_(std::move(path)) {}

  /// In the order in which they ended. A span's strings last only for the call.
  void for_each(const std::function<void(const RecordedSpan&)>& visit) const;

private:
  std::filesystem::path path_;
};

/// In the Trace Event format, which Perfetto and chrome://tracing open.
void write_timeline(const Recording& recording, std::FILE* file);

std::string summarise(const Recording& recording);

} // namespace weft::cli
