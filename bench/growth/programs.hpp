// Programs of any size, each of which grows in one way, with the results that the host expects.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace weft::growth {

constexpr unsigned items = 128;
constexpr unsigned group_size = 64;

/// Its kernels are `k0`, `k1` and so on, take `out` and `in`, and run once each in that order.
struct Program {
  std::string source;
  unsigned kernels = 1;
  std::vector<uint32_t> in;
  std::vector<uint32_t> out; ///< At the end; it starts as zeros
};

struct Kind {
  const char* name;
  unsigned size; ///< The smaller of the two that are compared
  Program (*make)(unsigned size);
};

std::span<const Kind> kinds();

} // namespace weft::growth
