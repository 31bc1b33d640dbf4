#pragma once

#include <cstdint>
#include <vector>

namespace weft::races {

/// A lane, which one queue has at a time, and a count of the commands in it.
using CommandId = uint64_t;
constexpr unsigned lane_shift = 44;

/// Commands of one context. Those of an in-order queue make one run of ids. A lane has at most
/// `most_runs`: its oldest gaps are then filled, which can hide a race but never invent one.
class CommandSet {
public:
  static constexpr size_t most_runs = 64;

  void add(CommandId id);
  void add(const CommandSet& other);
  bool contains(CommandId id) const;

private:
  struct Run {
    CommandId begin;
    CommandId end;
  };

  void fill_oldest_gaps();

  std::vector<Run> runs_; ///< In order. They neither overlap nor touch
};

} // namespace weft::races
