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

struct Setting;
/// Returns the milliseconds that its work takes.
using Routine = double (*)(Setting&);

/// One kernel of kernels/FAMILY.cl, or a routine. Its first argument is its output.
struct Workload {
  std::string family;
  std::string kernel;
  std::vector<size_t> global;
  std::vector<size_t> local;
  std::vector<std::variant<Array, int, float>> arguments;
  Routine routine = nullptr;
};

inline Workload routine(const char* family, const char* name, Routine run, const Array& output) {
  return {.family = family, .kernel = name, .arguments = {output}, .routine = run};
}

const std::vector<Workload>& workloads();
const std::vector<Workload>& host_routines();
/// The same kernels and some more, at sizes for a GPU.
const std::vector<Workload>& card_workloads();
const std::vector<Workload>& card_routines();

} // namespace weft::bench
