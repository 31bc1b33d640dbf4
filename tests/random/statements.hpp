#pragma once

#include "expressions.hpp"

namespace weft::random {

/// The objects that statements write.
struct Outputs {
  static constexpr unsigned slots = 8; ///< Elements of each buffer that one work-item owns
  static constexpr unsigned bins = 8;  ///< Elements of `totals` for each kind of atomic

  std::vector<unsigned> buffers;
  std::vector<unsigned> tiles;  ///< In local memory
  std::vector<unsigned> arrays; ///< Private, and all of one type
  unsigned results = 0;
  unsigned totals = 0;
  unsigned sums = 0;           ///< Of floats
  bool is_interleaved = false; ///< A work-item's slots lie together
};

class Statements {
public:
  Statements(Builder& builder, const Outputs& outputs)
      : b_(builder), e_(builder), outputs_(outputs) {}

  /// Fills the arrays, does about `count` things, and stores the variables.
  Block body(unsigned count);

private:
  /// What the statements around allow.
  struct Place {
    unsigned depth = 0;
    bool has_whole_group = true;
    bool has_whole_sub_groups = true;
    /// Where work-items jump, it is not specified which of them meet in a sub-group.
    bool may_jump = false;
    bool may_leave = false;
    bool may_repeat = false;
    std::vector<unsigned> labels; ///< That come later
  };

  Block block(const Place& place, unsigned count);
  void add_statement(Block& to, const Place& place);
  Place inside(Place place, bool is_shared);
  Expression own_element(unsigned buffer, unsigned slot);

  Statement assignment();
  void add_store(Block& to);
  Statement atomic();
  Statement jump(const Place& place);
  Statement branch(const Place& place);
  void add_loop(Block& to, const Place& place);
  void add_walk(Block& to);
  void add_orbit(Block& to);
  void add_rows(Block& to);
  Statement loop_with_two_entries(const Place& place);
  Statement selection(const Place& place);
  void add_late_use(Block& to, const Place& place);
  void add_fill(Block& to, unsigned object);
  void add_exchange(Block& to);
  void add_collective(Block& to, const Place& place);

  Builder& b_;
  Expressions e_;
  const Outputs& outputs_;
  unsigned next_label_ = 0;
  unsigned budget_ = 0;
};

} // namespace weft::random
