#include "artifact/evaluation.hpp"

#include <algorithm>
#include <cstring>

namespace weft {
namespace {

using Kind = Term::Kind;

/// No number in a value is larger, so that a product of two fits a Wide.
constexpr Wide largest = Wide{1} << 63;

bool is_moderate(Wide number) {
  return number >= -largest && number <= largest;
}

} // namespace

uint64_t integer_at(const ArgumentInfo& argument, std::span<const std::byte> block) {
  uint64_t value = 0;
  std::memcpy(&value, &block[argument.offset], std::min<size_t>(argument.size, sizeof value));
  return value;
}

Items items_of(const Range& range) {
  Items items;
  for (size_t axis = 0; axis < 3; ++axis) {
    items[first_index + axis].high = range.global[axis] - 1;
    items[first_local_id + axis].high = range.local[axis] - 1;
    items[first_group_id + axis].high = (range.global[axis] - 1) / range.local[axis];
  }
  return items;
}

Evaluation::Evaluation(std::span<const Term> terms, const KernelInfo& kernel, const Range& range,
                       std::span<const std::byte> arguments, const Items& items, Keep keep)
    : terms_(terms), kernel_(kernel), range_(range), arguments_(arguments), items_(items),
      keep_(keep) {
  values_.reserve(terms_.size());
  for (const Term& term : terms_)
    values_.push_back(tidy(evaluate(term), term.bits));
}

Linear Evaluation::exact(uint32_t term, bool is_signed, const Items& items) const {
  return values_[term].fit(terms_[term].bits, is_signed, items);
}

Linear Evaluation::tidy(Linear value, unsigned bits) const {
  if (!std::ranges::all_of(value.factors, is_moderate) || !is_moderate(value.rest.low) ||
      !is_moderate(value.rest.high))
    return Linear::any(bits);
  // The group id times the local size is the index less the local id.
  for (size_t axis = 0; axis < 3; ++axis) {
    Wide& factor = value.factors[first_group_id + axis];
    if (const Wide size = range_.local[axis]; factor != 0 && factor % size == 0) {
      value.factors[first_index + axis] += factor / size;
      value.factors[first_local_id + axis] -= factor / size;
      factor = 0;
      return tidy(value, bits);
    }
  }
  return value;
}

Linear Evaluation::evaluate(const Term& term) const {
  const auto [first, second] = term.operands;
  switch (term.kind) {
  case Kind::unknown:
    break;
  case Kind::constant:
    return Linear::constant(term.value);
  case Kind::argument:
    return Linear::constant(integer_at(kernel_.arguments[term.value], arguments_))
        .fit(term.bits, true, items_);
  case Kind::global_id:
  case Kind::local_id:
  case Kind::group_id:
  case Kind::global_offset:
  case Kind::global_size:
  case Kind::local_size:
  case Kind::enqueued_local_size:
  case Kind::num_groups:
    return ask_range(term);
  case Kind::add:
    return values_[first] + values_[second];
  case Kind::subtract:
    return values_[first] - values_[second];
  case Kind::multiply:
    return multiply(term);
  case Kind::divide:
  case Kind::remainder:
    return divide(term);
  case Kind::bit_and:
    return mask(term);
  case Kind::extend:
    return exact(first, term.is_signed);
  case Kind::truncate:
    return values_[first];
  case Kind::choice:
    return choose(term);
  case Kind::counter:
    return term.test ? count(term, *term.test) : Linear::any(term.bits);
  case Kind::element:
    return Linear::variable(first_index);
  }
  return Linear::any(term.bits);
}

Linear Evaluation::ask_range(const Term& term) const {
  const size_t axis = term.value;
  const Wide global = range_.global[axis], local = range_.local[axis];
  switch (term.kind) {
  case Kind::global_id:
    return Linear::variable(first_index + axis) + Linear::constant(range_.offset[axis]);
  case Kind::local_id:
    return Linear::variable((local >= global ? first_index : first_local_id) + axis);
  case Kind::group_id:
    return Linear::variable(first_group_id + axis);
  case Kind::global_offset:
    return Linear::constant(range_.offset[axis]);
  case Kind::global_size:
    return Linear::constant(global);
  case Kind::local_size:
    return {.rest = {(global - 1) % local + 1, local}};
  case Kind::enqueued_local_size:
    return Linear::constant(local);
  default:
    return Linear::constant((global + local - 1) / local);
  }
}

Linear Evaluation::multiply(const Term& term) const {
  const Bounds a = exact(term.operands[0], true).over(items_),
               b = exact(term.operands[1], true).over(items_);
  if (b.is_single())
    return values_[term.operands[0]] * b.low;
  if (a.is_single())
    return values_[term.operands[1]] * a.low;
  const auto [low, high] =
      std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return {.rest = {low, high}};
}

Linear Evaluation::divide(const Term& term) const {
  const Linear dividend = exact(term.operands[0], term.is_signed);
  const Bounds values = dividend.over(items_),
               divisors = exact(term.operands[1], term.is_signed).over(items_);
  const Wide divisor = divisors.low;
  if (!divisors.is_single() || divisor <= 0)
    return Linear::any(term.bits);
  if (term.kind == Kind::divide)
    return divisor == 1 ? dividend : Linear{.rest = {values.low / divisor, values.high / divisor}};
  if (values.low < 0)
    return {.rest = {1 - divisor, divisor - 1}};
  const Wide quotient = values.low / divisor;
  return quotient == values.high / divisor ? dividend - Linear::constant(quotient * divisor)
                                           : Linear{.rest = {0, divisor - 1}};
}

Linear Evaluation::mask(const Term& term) const {
  const Linear value = exact(term.operands[0], false);
  const Bounds values = value.over(items_), masks = exact(term.operands[1], false).over(items_);
  const bool keeps_all =
      masks.is_single() && (masks.low & (masks.low + 1)) == 0 && values.high <= masks.low;
  return keeps_all ? value : Linear{.rest = {0, std::min(values.high, masks.high)}};
}

/// None unless the choice is the lesser or the greater of what its test compares.
std::optional<Bounds> Evaluation::limits_of_extreme(const Term& term) const {
  if (!term.test || term.test->relation > Test::Relation::at_most)
    return std::nullopt;
  const Test& test = *term.test;
  const Bounds a = exact(test.left, test.is_signed).over(items_),
               b = exact(test.right, test.is_signed).over(items_);
  if (term.operands == std::array{test.left, test.right})
    return Bounds{std::min(a.low, b.low), std::min(a.high, b.high)};
  if (term.operands == std::array{test.right, test.left})
    return Bounds{std::max(a.low, b.low), std::max(a.high, b.high)};
  return std::nullopt;
}

Linear Evaluation::choose(const Term& term) const {
  if (keep_ == Keep::limits)
    if (const std::optional<Bounds> limits = limits_of_extreme(term))
      return {.rest = *limits};
  Items passing = items_, failing = items_;
  if (term.test) {
    keep_passing(*term.test, passing);
    keep_passing(term.test->negated(), failing);
  }
  return either(values_[term.operands[0]], passing, values_[term.operands[1]], failing);
}

Linear Evaluation::count(const Term& term, const Test& test) const {
  const Linear start = exact(test.left, test.is_signed), bound = exact(test.right, test.is_signed);
  if (bound.over(items_).high + term.value > Linear::any(term.bits, test.is_signed).rest.high)
    return Linear::any(term.bits);
  const Wide gap = test.relation == Test::Relation::less ? 1 : 0;
  if (const Wide first = start.over(items_).low; keep_ == Keep::limits)
    return {.rest = {first, std::max(first, bound.over(items_).high - gap)}};
  const Wide room = (bound - start).over(items_).high - gap;
  return start + Linear{.rest = {0, std::max<Wide>(room, 0)}};
}

void Evaluation::keep_passing(const Test& test, Items& items) const {
  if (is_empty(items))
    return;
  const Linear difference =
      exact(test.left, test.is_signed, items) - exact(test.right, test.is_signed, items);
  const Linear one = Linear::constant(1);
  switch (test.relation) {
  case Test::Relation::less:
    return keep_at_most_zero(difference + one, items);
  case Test::Relation::at_most:
    return keep_at_most_zero(difference, items);
  case Test::Relation::equal:
    keep_at_most_zero(difference, items);
    return keep_at_most_zero(difference * -1, items);
  case Test::Relation::unequal:
    if (const Bounds bounds = difference.over(items); bounds.low == 0)
      keep_at_most_zero(one - difference, items);
    else if (bounds.high == 0)
      keep_at_most_zero(difference + one, items);
  }
}

void Evaluation::for_each(std::span<const Touch> touches,
                          const std::function<void(const Touch&, const Evaluation&)>& visit) const {
  std::optional<Evaluation> guarded;
  for (const Touch& touch : touches) {
    Items items = items_;
    for (const Test& guard : touch.guards)
      keep_passing(guard, items);
    if (is_empty(items))
      continue;
    if (items != items_ && (!guarded || items != guarded->items()))
      guarded.emplace(terms_, kernel_, range_, arguments_, items, keep_);
    visit(touch, guarded && items == guarded->items() ? *guarded : *this);
  }
}

} // namespace weft
