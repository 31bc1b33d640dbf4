#pragma once

#include <cstddef>
#include <string>
#include <variant>
#include <vector>

namespace weft::bench {

/// A buffer. Inputs are random: floats between 0 and 1, or any bits.
struct Array {
  enum Element { real, word, byte };

  Element element = real;
  size_t count = 0;
};

/// One kernel of kernels/FAMILY.cl. Its first argument is its output.
struct Workload {
  std::string family;
  std::string kernel;
  std::vector<size_t> global;
  std::vector<size_t> local;
  std::vector<std::variant<Array, int, float>> arguments;
};

const std::vector<Workload>& workloads();

} // namespace weft::bench
