// What `weft trace` records. Each span is appended to the file that WEFT_TRACE names as soon as it
// ends, so that the trace survives a crash and several processes can share one.
#pragma once

#include "support/clock.hpp"
#include "support/settings.hpp"

#include <string_view>

namespace weft {

enum class SpanKind : uint8_t {
  call,         ///< Of the API
  build,        ///< Work of the compiler
  cached_build, ///< Work that the cache saved
  kernel,
  transfer, ///< A copy or fill, also one that keeps a buffer coherent
  chain,   ///< Launches that ran as one task. Each also has a span, with an equal share of the time
  unfused, ///< A moment, whose name says why a launch is not fused with the one before
};

struct Span {
  SpanKind kind = SpanKind::call;
  std::string_view name;
  uint64_t start_ns = 0; ///< On now_ns()'s clock
  uint64_t end_ns = 0;
  std::string_view device; ///< Its name; empty for work of the calling thread
  uint64_t bytes = 0;      ///< Of a transfer
};

/// How a span starts in the file. Its name and its device follow.
struct SpanRecord {
  uint64_t start_ns;
  uint64_t end_ns;
  uint64_t bytes;
  uint32_t process;
  uint32_t thread;
  uint32_t name_size;
  uint16_t device_size;
  uint16_t kind;
};

inline bool tracing() {
  static const bool on = !settings().trace.empty();
  return on;
}

/// Does nothing unless tracing().
void trace(const Span& span) noexcept;

/// Records its own lifetime as a call of the API.
class TracedCall {
public:
  explicit TracedCall(const char* name) : name_(name), start_ns_(tracing() ? now_ns() : 0) {}
  ~TracedCall() {
    if (start_ns_ != 0)
      trace({.name = name_, .start_ns = start_ns_, .end_ns = now_ns()});
  }
  TracedCall(const TracedCall&) = delete;
  TracedCall& operator=(const TracedCall&) = delete;

private:
  const char* name_;
  uint64_t start_ns_;
};

} // namespace weft
