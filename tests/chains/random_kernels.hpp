// Small kernels with the shapes that fusion takes, and with shapes that only look like them.
#pragma once

#include <array>
#include <random>
#include <string>

namespace weft::test {

class Dice {
public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  unsigned below(size_t limit) { return engine_() % limit; }
  bool one_in(unsigned count) { return below(count) == 0; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

private:
  std::mt19937_64 engine_;
};

/// Its parameters are (out, a, b, int n, int w, int k, uint s), where the buffers have at least
/// 2 * n + most_shift words, w divides n, and k is below most_shift. It has no race if `out`
/// overlaps no input, or is the same as one that it may replace.
struct RandomKernel {
  static constexpr int most_shift = 40;

  enum class Frame : uint8_t {
    line,   ///< At least n work-items
    group,  ///< The same, in groups of at most 64
    stride, ///< Any number of work-items
    plane,  ///< At least w by n / w work-items
  };

  std::string name;
  std::string source;
  Frame frame = Frame::line;
  std::array<bool, 2> may_replace{};
};

RandomKernel random_kernel(Dice& dice, std::string name);

} // namespace weft::test
