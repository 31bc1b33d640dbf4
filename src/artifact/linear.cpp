#include "artifact/linear.hpp"

#include <algorithm>
#include <functional>

namespace weft {
namespace {

Bounds scaled(Bounds bounds, Wide factor) {
  return factor < 0 ? Bounds{bounds.high * factor, bounds.low * factor}
                    : Bounds{bounds.low * factor, bounds.high * factor};
}

Wide divide_down(Wide dividend, Wide positive) {
  return dividend / positive - (dividend % positive < 0 ? 1 : 0);
}

} // namespace

Bounds Bounds::hull(Bounds other) const {
  return {std::min(low, other.low), std::max(high, other.high)};
}

bool is_empty(const Items& items) {
  return std::ranges::any_of(items, &Bounds::is_empty);
}

Linear Linear::variable(size_t which) {
  Linear value;
  value.factors[which] = 1;
  return value;
}

Linear Linear::any(unsigned bits, bool is_signed) {
  const Wide count = Wide{1} << bits, low = is_signed ? -count / 2 : 0;
  return {.rest = {low, low + count - 1}};
}

Linear Linear::operator+(const Linear& other) const {
  Linear sum{.rest = {rest.low + other.rest.low, rest.high + other.rest.high}};
  std::ranges::transform(factors, other.factors, sum.factors.begin(), std::plus());
  return sum;
}

Linear Linear::operator*(Wide factor) const {
  Linear product{.rest = scaled(rest, factor)};
  std::ranges::transform(factors, product.factors.begin(), [&](Wide own) { return own * factor; });
  return product;
}

Bounds Linear::rest_with(const Factors& other, const Items& items) const {
  Bounds sum = rest;
  for (size_t which = 0; which < variable_count; ++which)
    if (factors[which] != other[which]) {
      const Bounds part = scaled(items[which], factors[which] - other[which]);
      sum = {sum.low + part.low, sum.high + part.high};
    }
  return sum;
}

Bounds Linear::over(const Items& items) const {
  return rest_with({}, items);
}

Linear Linear::fit(unsigned bits, bool is_signed, const Items& items) const {
  const Linear all = any(bits, is_signed);
  const Bounds own = over(items);
  if (own.low >= all.rest.low && own.high <= all.rest.high)
    return *this;
  const Wide count = Wide{1} << bits;
  const Wide wrapped = divide_down(own.low - all.rest.low, count) * count;
  return own.high - wrapped <= all.rest.high ? *this - constant(wrapped) : all;
}

Linear either(const Linear& a, const Items& a_items, const Linear& b, const Items& b_items) {
  if (is_empty(a_items) || is_empty(b_items))
    return is_empty(a_items) ? b : a;
  const auto with = [&](const Factors& factors) {
    return Linear{factors, a.rest_with(factors, a_items).hull(b.rest_with(factors, b_items))};
  };
  return std::ranges::min(with(a.factors), with(b.factors), {},
                          [](const Linear& form) { return form.rest.width(); });
}

void keep_at_most_zero(const Linear& value, Items& items) {
  const Wide least = value.over(items).low;
  if (least > 0) {
    items[first_index] = {1, 0};
    return;
  }
  // A variable can move this far from the end that gives the least.
  for (size_t which = 0; which < variable_count; ++which) {
    Bounds& bounds = items[which];
    if (const Wide factor = value.factors[which]; factor > 0)
      bounds.high = std::min(bounds.high, bounds.low - least / factor);
    else if (factor < 0)
      bounds.low = std::max(bounds.low, bounds.high - least / factor);
  }
}

} // namespace weft
