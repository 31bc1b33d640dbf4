#include "devices/cuda/heat.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <deque>
#include <functional>
#include <random>

namespace weft::cuda {
namespace {

struct Outcome {
  Heat::Result result;
  std::vector<int> launches; ///< Of each entrant
};

/// `time` is given the entrant and the launch's number. Results come `lag` launches late.
Outcome run_heat(size_t entrants, const std::function<double(size_t, int)>& time, size_t lag = 0) {
  Heat heat;
  for (size_t challenger = 1; challenger < entrants; ++challenger)
    heat.add();
  std::vector<int> launches(entrants);
  std::deque<std::pair<size_t, double>> running;
  for (int launch = 0; !heat.result(); ++launch) {
    const std::optional<size_t> next = heat.next();
    if (next) {
      heat.begin(*next);
      ++launches[*next];
      running.emplace_back(*next, time(*next, launch));
    }
    if (!next || running.size() > lag) {
      heat.end(running.at(0).first, running.at(0).second);
      running.pop_front();
    }
  }
  return {heat.result().value(), launches};
}

TEST(Heats, FindTheFastestInThreeRoundsAndDropTheSlowAtOnce) {
  constexpr std::array times{1.0, 0.9, 0.7, 5.0};
  const Outcome outcome = run_heat(4, [&](size_t entrant, int) { return times[entrant]; });
  EXPECT_EQ(outcome.result.winner, 2U);
  EXPECT_EQ(outcome.launches, (std::vector{3, 2, 3, 1}));
  EXPECT_EQ(
      run_heat(4, [&](size_t entrant, int) { return times[entrant]; }, 100).result.winner, 2U);
}

TEST(Heats, LeaveTheTitleWhereItIsForATinyGain) {
  const Outcome outcome = run_heat(2, [](size_t entrant, int) { return entrant == 0 ? 1 : 0.995; });
  EXPECT_EQ(outcome.result.winner, 0U);
  EXPECT_TRUE(outcome.result.is_clear);
}

/// Of 500 heats with a tenth of noise, in which the challengers take this share of the time.
int changes_of_title(double share) {
  std::mt19937 random(1);
  std::normal_distribution<double> noise(0, 0.1);
  int changes = 0;
  for (int heat = 0; heat < 500; ++heat)
    changes += run_heat(3, [&](size_t entrant, int) {
                 return (entrant == 0 ? 1 : share) * std::exp(noise(random));
               }).result.winner != 0;
  return changes;
}

TEST(Heats, TellAGainFromNoise) {
  EXPECT_LT(changes_of_title(1), 10);
  EXPECT_GT(changes_of_title(0.5), 490);
}

TEST(Heats, AreNotFooledByACycleInTheWorkOrARisingClock) {
  for (const int period : {2, 3, 4})
    for (int light = 0; light < period; ++light)
      EXPECT_EQ(
          run_heat(period, [&](size_t, int launch) { return launch % period == light ? 0.6 : 1; })
              .result.winner,
          0U)
          << period << " " << light;
  EXPECT_EQ(run_heat(3, [](size_t, int launch) { return 1 + 1 / (launch + 1.0); }).result.winner,
            0U);
}

} // namespace
} // namespace weft::cuda
