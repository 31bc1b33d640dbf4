#include "runtime/memory/interval_set.hpp"

#include <algorithm>

namespace weft {

void IntervalSet::add(Interval bytes) {
  if (contains(bytes))
    return;
  auto run = runs_.lower_bound(bytes.begin);
  for (; run != runs_.end() && run->second <= bytes.end; run = runs_.erase(run))
    bytes = {std::min(bytes.begin, run->second), std::max(bytes.end, run->first)};
  runs_.emplace_hint(run, bytes.end, bytes.begin);
}

void IntervalSet::remove(Interval bytes) {
  auto run = runs_.upper_bound(bytes.begin);
  for (; run != runs_.end() && run->second < bytes.end; run = runs_.erase(run)) {
    if (run->second < bytes.begin)
      runs_.emplace_hint(run, bytes.begin, run->second);
    if (run->first > bytes.end) {
      run->second = bytes.end;
      return;
    }
  }
}

bool IntervalSet::contains(Interval bytes) const {
  const auto run = runs_.lower_bound(bytes.end);
  return run != runs_.end() && run->second <= bytes.begin;
}

std::vector<Interval> IntervalSet::within(Interval bytes) const {
  std::vector<Interval> parts;
  auto run = runs_.upper_bound(bytes.begin);
  for (; run != runs_.end() && run->second < bytes.end; ++run)
    parts.push_back({std::max(run->second, bytes.begin), std::min(run->first, bytes.end)});
  return parts;
}

std::vector<Interval> IntervalSet::gaps(Interval bytes) const {
  std::vector<Interval> parts;
  uint64_t position = bytes.begin;
  for (const Interval part : within(bytes)) {
    if (position < part.begin)
      parts.push_back({position, part.begin});
    position = part.end;
  }
  if (position < bytes.end)
    parts.push_back({position, bytes.end});
  return parts;
}

} // namespace weft
