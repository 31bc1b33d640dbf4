#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace weft {

/// The bytes from `begin` up to `end`.
struct Interval {
  uint64_t begin = 0;
  uint64_t end = 0;

  uint64_t size() const { return end - begin; }
  bool overlaps(Interval other) const { return begin < other.end && other.begin < end; }
  bool operator==(const Interval&) const = default;
};

/// A set of bytes. No interval given to it is empty.
class IntervalSet {
public:
  void add(Interval bytes);
  void remove(Interval bytes);
  bool contains(Interval bytes) const;
  /// The parts of `bytes` that are in the set, in order.
  std::vector<Interval> within(Interval bytes) const;
  /// The parts of `bytes` that are not.
  std::vector<Interval> gaps(Interval bytes) const;

private:
  /// From end to begin, so that upper_bound finds the first run that reaches past a byte. Runs
  /// neither overlap nor touch.
  std::map<uint64_t, uint64_t> runs_;
};

} // namespace weft
