#include "devices/cuda/heat.hpp"

#include <algorithm>
#include <cmath>

namespace weft::cuda {
namespace {

constexpr size_t fewest_rounds = 3;
constexpr size_t most_rounds = 24;
/// A smaller gain is not worth a change.
constexpr double margin = 1.01;
/// The gap between two medians must be this many times their spreads over the root of the rounds.
/// With equal speeds and normal noise, that happens in less than one heat of a hundred.
constexpr double certainty = 4;
/// A challenger that takes this much longer than another, even once, is not worth more launches.
/// Nor is one that has twice been slower than another has ever been.
constexpr double far_behind = 1.5;

} // namespace

void Heat::add() {
  running_.push_back(entrants_.size());
  entrants_.emplace_back();
  rounds_ = 0;
}

std::optional<size_t> Heat::next() const {
  const size_t entrant =
      std::ranges::min(running_, {}, [&](size_t each) { return entrants_[each].begun; });
  if (result_ || entrants_[entrant].begun >= rounds_ + fewest_rounds)
    return std::nullopt;
  return entrant;
}

void Heat::begin(size_t entrant) {
  const size_t begun = ++entrants_[entrant].begun;
  if (std::ranges::any_of(running_, [&](size_t each) { return entrants_[each].begun < begun; }))
    return;
  // Chance could give one the same place in each of the first few rounds. In many rounds, a rule
  // could keep step with the application.
  if (begun < fewest_rounds)
    std::ranges::rotate(running_, running_.begin() + 1);
  else
    std::ranges::shuffle(running_, random_);
}

void Heat::end(size_t entrant, double time) {
  std::vector<double>& times = entrants_[entrant].times;
  times.insert(std::ranges::upper_bound(times, time), time);
  const auto is_ahead = [&](size_t each) { return entrants_[each].times.size() > rounds_; };
  while (!result_ && std::ranges::all_of(running_, is_ahead)) {
    ++rounds_;
    judge_round();
  }
}

double Heat::median(size_t entrant) const {
  const std::vector<double>& times = entrants_[entrant].times;
  return (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
}

/// From the least time to the greatest, without an eighth of them at each end.
double Heat::spread(size_t entrant) const {
  const std::vector<double>& times = entrants_[entrant].times;
  const size_t outer = (times.size() - 1) / 8;
  return times[times.size() - 1 - outer] - times[outer];
}

bool Heat::beats_holder(size_t challenger) const {
  const double noise = (spread(0) + spread(challenger)) / std::sqrt(rounds_);
  return rounds_ >= fewest_rounds && median(challenger) * margin < median(0) &&
         median(0) - median(challenger) > certainty * noise;
}

bool Heat::is_hopeless(size_t challenger, size_t fastest) const {
  const double best = entrants_[challenger].times.front();
  const double holder = rounds_ < 2 * fewest_rounds ? entrants_[0].times.back() : median(0);
  return best > (rounds_ == 1 ? far_behind : margin) * entrants_[fastest].times.back() ||
         (rounds_ >= fewest_rounds && best * margin >= holder);
}

void Heat::judge_round() {
  const size_t fastest = std::ranges::min(running_, {}, [&](size_t each) { return median(each); });
  if (fastest != 0 && beats_holder(fastest)) {
    result_ = {fastest, true};
    return;
  }
  std::erase_if(running_, [&](size_t each) { return each != 0 && is_hopeless(each, fastest); });
  if (running_.size() == 1 || rounds_ == most_rounds)
    result_ = {0, median(fastest) * margin >= median(0)};
}

} // namespace weft::cuda
