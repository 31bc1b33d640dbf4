#pragma once

#include "support/os/output_file.hpp"
#include "support/trace.hpp"

#include <filesystem>
#include <functional>
#include <vector>

namespace weft::cli {

struct RecordedSpan : Span {
  uint32_t process = 0;
  uint32_t thread = 0;

  uint64_t duration_ns() const { return end_ns - start_ns; }
};

/// The files that the traced program wrote. They may be huge, and are read piece by piece.
class Recording {
public:
  explicit Recording(std::vector<std::filesystem::path> paths) : paths_(std::move(paths)) {}

  /// Each process's in the order in which they ended. A span's strings last only for the call.
  void for_each(const std::function<void(const RecordedSpan&)>& visit) const;

private:
  std::vector<std::filesystem::path> paths_;
};

/// In the Trace Event format, which Perfetto and chrome://tracing open.
void write_timeline(const Recording& recording, const Sink& sink);

std::string summarise(const Recording& recording);

} // namespace weft::cli
