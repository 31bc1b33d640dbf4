#pragma once

#include <chrono>
#include <cstdint>

namespace weft {

/// The clock of every timestamp that Weft reports, on every device.
inline uint64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace weft
