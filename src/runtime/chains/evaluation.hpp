#pragma once

#include "artifact/program_info.hpp"
#include "artifact/reach.hpp"
#include "runtime/chains/linear.hpp"
#include "runtime/device/task.hpp"

namespace weft::chains {

/// The bytes of an integer argument, as an unsigned number.
uint64_t integer_at(const ArgumentInfo& argument, std::span<const std::byte> block);

/// What a kernel's terms come to in some of a launch's work-items. For a grid-stride loop, the
/// first index stands for the loop's own.
class Evaluation {
public:
  Evaluation(const Reach& reach, const KernelInfo& kernel, const Launch& launch,
             const Items& items);

  const Items& items() const { return items_; }
  /// Without wrapping.
  Linear exact(uint32_t term, bool is_signed) const { return exact(term, is_signed, items_); }
  /// Drops from `items` some in which the test is sure to fail.
  void keep_passing(const Test& test, Items& items) const;

private:
  Linear exact(uint32_t term, bool is_signed, const Items& items) const;
  Linear evaluate(const Term& term) const;
  Linear ask_range(const Term& term) const;
  Linear multiply(const Term& term) const;
  Linear divide(const Term& term) const;
  Linear mask(const Term& term) const;
  Linear choose(const Term& term) const;
  Linear count(const Term& term, const Test& test) const;
  Linear tidy(Linear value, unsigned bits) const;

  std::span<const Term> terms_;
  const KernelInfo& kernel_;
  const Launch& launch_;
  Items items_;
  std::vector<Linear> values_;
};

} // namespace weft::chains
