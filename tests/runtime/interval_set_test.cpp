#include "runtime/memory/interval_set.hpp"

#include <gtest/gtest.h>

#include <random>

namespace weft {
namespace {

std::vector<Interval> runs_of(const std::vector<bool>& model, Interval bytes, bool value) {
  std::vector<Interval> runs;
  for (uint64_t byte = bytes.begin; byte < bytes.end; ++byte) {
    if (model[byte] != value)
      continue;
    if (runs.empty() || runs.back().end != byte)
      runs.push_back({byte, byte});
    ++runs.back().end;
  }
  return runs;
}

TEST(IntervalSet, AgreesWithOneFlagPerByte) {
  constexpr uint64_t size = 48;
  std::mt19937 random(1);
  const auto any_interval = [&] {
    const uint64_t begin = random() % size;
    return Interval{begin, begin + 1 + random() % std::min<uint64_t>(size - begin, 16)};
  };
  IntervalSet set;
  std::vector<bool> model(size);
  for (int step = 0; step < 5000; ++step) {
    const Interval changed = any_interval();
    const bool adds = random() % 2;
    adds ? set.add(changed) : set.remove(changed);
    std::fill(model.begin() + changed.begin, model.begin() + changed.end, adds);

    const Interval asked = any_interval();
    ASSERT_EQ(set.within(asked), runs_of(model, asked, true)) << step;
    ASSERT_EQ(set.gaps(asked), runs_of(model, asked, false)) << step;
    ASSERT_EQ(set.contains(asked), runs_of(model, asked, false).empty()) << step;
  }
}

} // namespace
} // namespace weft
