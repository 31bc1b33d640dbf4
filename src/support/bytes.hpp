#pragma once

#include <cstdint>
#include <string>

namespace weft {

/// Binary data. It is a string so that files, sockets and LLVM all take it without a copy.
using Bytes = std::string;

constexpr uint64_t divide_up(uint64_t value, uint64_t divisor) {
  return value / divisor + (value % divisor != 0);
}

constexpr uint64_t round_up(uint64_t value, uint64_t multiple) {
  return divide_up(value, multiple) * multiple;
}

} // namespace weft
