#include "runtime/races/command_set.hpp"

#include <algorithm>

namespace weft::races {

void CommandSet::add(CommandId id) {
  CommandSet one;
  one.runs_ = {{id, id + 1}};
  add(one);
}

void CommandSet::add(const CommandSet& other) {
  std::vector<Run> all(runs_.size() + other.runs_.size());
  std::ranges::merge(runs_, other.runs_, all.begin(), {}, &Run::begin, &Run::begin);
  runs_.clear();
  for (const Run& run : all)
    if (runs_.empty() || runs_.back().end < run.begin)
      runs_.push_back(run);
    else
      runs_.back().end = std::max(runs_.back().end, run.end);
  fill_oldest_gaps();
}

void CommandSet::fill_oldest_gaps() {
  for (size_t first = 0; first + most_runs < runs_.size();)
    if (runs_[first].begin >> lane_shift == runs_[first + most_runs].begin >> lane_shift) {
      runs_[first + 1].begin = runs_[first].begin;
      runs_.erase(runs_.begin() + static_cast<ptrdiff_t>(first));
    } else {
      ++first;
    }
}

bool CommandSet::contains(CommandId id) const {
  const auto run = std::ranges::upper_bound(runs_, id, {}, &Run::end);
  return run != runs_.end() && run->begin <= id;
}

} // namespace weft::races
