#include "compiler/cpu/plan/choose_parts.hpp"

namespace weft::compiler::cpu {
namespace {

/// A step's own loop and tests, which its parts share.
constexpr double step_cost = 4;
constexpr double short_step = 64;
/// Work for each cycle of the longest chain, below which the processor's units idle.
constexpr double busy_parallelism = 6;
constexpr double starved_parallelism = 4;
/// More parts must save this share of the work, unless the units idle.
constexpr double least_gain = 0.07;
/// Neighbouring rows share data, take similar paths, and meet the range's edges less often.
constexpr double rows_bonus = 1.15;
/// Code sizes above which compiling takes longer than further parts are worth.
constexpr double largest_step = 2250;
constexpr double largest_idle_pair = 7000;
constexpr size_t many_regions = 32;

bool is_under_a_line(const Layout& layout) {
  return layout.step()[0] * sizeof(float) < cache_line_bytes;
}

class Chooser {
public:
  Chooser(const Costs& costs, const Room& room) : costs_(costs), room_(room) {}

  Layout grow(Layout layout) const {
    while (room_.may_stream && only_streams() && costs_.vector < short_step &&
           is_under_a_line(layout) && layout.part_count() < room_.most_parts && doubled(layout, 0))
      layout.parts[0] *= 2;
    while (layout.part_count() < std::min(most_parts(), room_.most_parts)) {
      const std::optional<Layout> wider = doubled(layout, 0), taller = doubled(layout, 1);
      const bool goes_down =
          taller && (!wider || (!splits_lines(layout) &&
                                cost_per_part(*taller) < rows_bonus * cost_per_part(*wider)));
      const std::optional<Layout> next = goes_down ? taller : wider;
      if (!next || (!would_idle(layout) && !splits_lines(layout) &&
                    cost_per_part(*next) > (1 - least_gain) * cost_per_part(layout)))
        break;
      layout = *next;
    }
    return layout;
  }

private:
  double share_of(double cost) const { return cost / costs_.vector; }

  double cost_per_part(const Layout& layout) const {
    return (total_for(costs_.work, layout) + step_cost) / layout.part_count();
  }

  bool would_idle(const Layout& layout) const {
    return costs_.parallelism * layout.part_count() < busy_parallelism;
  }

  /// A group's rows lie far apart in memory, so each line is best read or written in one go.
  bool splits_lines(const Layout& layout) const {
    constexpr double much_memory = 0.15;
    return room_.geometry.knows_group_size() && room_.geometry.extent(1) > 1 &&
           is_under_a_line(layout) && !costs_.has_loop && share_of(costs_.memory) > much_memory;
  }

  /// A processor overlaps short, independent steps by itself, and memory streams best in order.
  bool only_streams() const {
    constexpr double long_chain = 1, mostly_memory = 0.3, little_shared = 0.2;
    const double shared =
        costs_.work[0] + std::max(costs_.work[2], room_.may_stack_rows ? costs_.work[1] : 0);
    return !costs_.has_loop && room_.regions == 1 &&
           ((costs_.vector < short_step && costs_.parallelism > long_chain) ||
            (share_of(costs_.memory) > mostly_memory && share_of(shared) < little_shared));
  }

  unsigned most_parts() const {
    constexpr double mostly = 0.75;
    if (only_streams() || costs_.has_calls || costs_.has_serial_atomics ||
        (!costs_.has_loop && room_.regions > many_regions))
      return 1;
    if (share_of(costs_.irregular) > mostly)
      return costs_.has_loop ? 2 : 1;
    // Each further lane makes the others wait longer for the last.
    return costs_.has_divergent_loop ? 4 : 8;
  }

  /// While the units would idle anyway, spilling some registers costs nothing.
  bool fits(const Layout& layout) const {
    constexpr double spills_in_loop = 1.25, spills_elsewhere = 2;
    const double size = total_for(costs_.code, layout);
    if (would_idle(layout) && layout.part_count() == 2)
      return size <= largest_idle_pair;
    const bool is_starved = !costs_.has_divergent_loop &&
                            costs_.parallelism * layout.part_count() < starved_parallelism;
    const double tolerance = !would_idle(layout)              ? 1
                             : costs_.has_loop && !is_starved ? spills_in_loop
                                                              : spills_elsewhere;
    return total_for(costs_.registers, layout) <= room_.profile.registers * tolerance &&
           size <= largest_step;
  }

  std::optional<Layout> doubled(Layout layout, unsigned axis) const {
    layout.parts[axis] *= 2;
    const Geometry& geometry = room_.geometry;
    const bool divides =
        !geometry.knows_group_size() || geometry.extent(axis) % layout.step()[axis] == 0;
    return divides && (axis == 0 || room_.may_stack_rows) && fits(layout) ? std::optional(layout)
                                                                          : std::nullopt;
  }

  const Costs& costs_;
  const Room& room_;
};

} // namespace

Layout choose_parts(unsigned width, const Costs& costs, const Room& room) {
  Layout layout = Chooser(costs, room).grow({.width = width});
  layout.items_per_row = room.regions > 1 ? room.geometry.extent(0) : layout.step()[0];
  return layout;
}

} // namespace weft::compiler::cpu
