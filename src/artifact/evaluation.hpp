#pragma once

#include "artifact/launch.hpp"
#include "artifact/linear.hpp"
#include "artifact/program_info.hpp"
#include "artifact/reach.hpp"

#include <functional>
#include <span>

namespace weft {

/// The bytes of an integer argument, as an unsigned number.
uint64_t integer_at(const ArgumentInfo& argument, std::span<const std::byte> block);

/// No dimension of a range whose terms are evaluated is longer.
constexpr uint64_t largest_extent = 1ULL << 40;

Items items_of(const Range& range);

/// What a kernel's terms come to in some of a launch's work-items. For a grid-stride loop, the
/// first index stands for the loop's own.
class Evaluation {
public:
  /// What to keep of `min(id + 1, 99)`, and of a counter, since a Linear cannot say both.
  enum class Keep : uint8_t {
    relation, ///< It is near `id`
    limits,   ///< It is at most 99
  };

  Evaluation(std::span<const Term> terms, const KernelInfo& kernel, const Range& range,
             std::span<const std::byte> arguments, const Items& items, Keep keep = Keep::relation);

  const Items& items() const { return items_; }
  /// Without wrapping.
  Linear exact(uint32_t term, bool is_signed) const { return exact(term, is_signed, items_); }
  /// Drops from `items` some in which the test is sure to fail.
  void keep_passing(const Test& test, Items& items) const;
  /// Visits each touch that some work-item may make, with the values in those that pass its guards.
  void for_each(std::span<const Touch> touches,
                const std::function<void(const Touch&, const Evaluation&)>& visit) const;

private:
  Linear exact(uint32_t term, bool is_signed, const Items& items) const;
  Linear evaluate(const Term& term) const;
  Linear ask_range(const Term& term) const;
  Linear multiply(const Term& term) const;
  Linear divide(const Term& term) const;
  Linear mask(const Term& term) const;
  Linear choose(const Term& term) const;
  std::optional<Bounds> limits_of_extreme(const Term& term) const;
  Linear count(const Term& term, const Test& test) const;
  Linear tidy(Linear value, unsigned bits) const;

  std::span<const Term> terms_;
  const KernelInfo& kernel_;
  const Range& range_;
  std::span<const std::byte> arguments_;
  Items items_;
  Keep keep_;
  std::vector<Linear> values_;
};

} // namespace weft
