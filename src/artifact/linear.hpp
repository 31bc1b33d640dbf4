// Integers of a kernel as linear functions of a work-item's position, with some slack.
#pragma once

#include <array>
#include <cstddef>

namespace weft {

__extension__ using Wide = __int128;

/// From `low` to `high`, both included.
struct Bounds {
  Wide low = 0;
  Wide high = 0;

  bool is_empty() const { return low > high; }
  bool is_single() const { return low == high; }
  Wide width() const { return high - low; }
  Bounds hull(Bounds other) const;
  bool operator==(const Bounds&) const = default;
};

/// The variables, three of each: the global id less the offset, the local id and the group id.
constexpr size_t first_index = 0, first_local_id = 3, first_group_id = 6, variable_count = 9;

/// The work-items whose variables lie within these bounds, which are below 2^40.
using Items = std::array<Bounds, variable_count>;
using Factors = std::array<Wide, variable_count>;

bool is_empty(const Items& items);

/// Says of an integer that in each work-item it equals the sum of the variables times `factors`,
/// plus some number within `rest`, if both wrap at the integer's width. Sums and products with
/// constants therefore need no care for overflow, and all else starts with fit().
struct Linear {
  Factors factors{};
  Bounds rest;

  static Linear constant(Wide value) { return {.rest = {value, value}}; }
  static Linear variable(size_t which);
  /// Covers every integer of that width.
  static Linear any(unsigned bits, bool is_signed = true);

  Linear operator+(const Linear& other) const;
  Linear operator-(const Linear& other) const { return *this + other * -1; }
  Linear operator*(Wide factor) const;
  bool operator==(const Linear&) const = default;

  Bounds over(const Items& items) const;
  /// The rest that it would need with other factors.
  Bounds rest_with(const Factors& other, const Items& items) const;
  /// A form that gives the signed or unsigned value itself, with no wrapping.
  Linear fit(unsigned bits, bool is_signed, const Items& items) const;
};

/// Covers `a` in `a_items` and `b` in `b_items`, with the factors that leave the least slack.
Linear either(const Linear& a, const Items& a_items, const Linear& b, const Items& b_items);

/// Drops from `items` some in which `value` is sure to be above zero.
void keep_at_most_zero(const Linear& value, Items& items);

} // namespace weft
