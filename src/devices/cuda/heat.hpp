#pragma once

#include <cstddef>
#include <optional>
#include <random>
#include <vector>

namespace weft::cuda {

/// Finds the fastest of some entrants from the times of launches, which need not all do the same
/// work. Entrant 0 holds the title, and loses it only by a gap that the scatter of the times cannot
/// explain. Entrants run in rounds, in a changing order, so that neither a drift
/// of the card's clock nor work that alternates favours one.
class Heat {
public:
  struct Result {
    size_t winner;
    bool is_clear; ///< False if another looked faster, but noise hid whether it is
  };

  /// A challenger, who gets the next number. One who comes late catches up.
  void add();

  /// Who runs next; none while enough trials are under way.
  std::optional<size_t> next() const;
  void begin(size_t entrant);
  void end(size_t entrant, double time);

  const std::optional<Result>& result() const { return result_; }
  /// Of an entrant that has run.
  double median(size_t entrant) const;

private:
  struct Entrant {
    size_t begun = 0;
    std::vector<double> times; ///< Sorted
  };

  double spread(size_t entrant) const;
  bool beats_holder(size_t challenger) const;
  bool is_hopeless(size_t challenger, size_t fastest) const;
  void judge_round();

  std::vector<Entrant> entrants_{1};
  std::vector<size_t> running_{0}; ///< In this round's order
  size_t rounds_ = 0;              ///< That all of these have ended
  std::minstd_rand random_;
  std::optional<Result> result_;
};

} // namespace weft::cuda
