#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace weft::test {

/// A race-free kernel without undefined behaviour, and a range to run it on:
///   kernel void k(global uint* out, global const uint* in, global uint* totals, int n)
struct RandomKernel {
  static constexpr size_t input_words = 16384;
  static constexpr size_t output_words_per_item = 16;
  static constexpr size_t total_words = 8;

  std::string source;
  std::vector<size_t> global;
  std::vector<size_t> local; ///< Empty if the kernel does not depend on it
  std::vector<size_t> offset;
  size_t items = 1;
  int n = 0;
};

RandomKernel make_random_kernel(uint32_t seed);

} // namespace weft::test
