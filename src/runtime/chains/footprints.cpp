#include "runtime/chains/footprints.hpp"

#include <algorithm>

namespace weft::chains {
namespace {

Wide magnitude(Wide number) {
  return number < 0 ? -number : number;
}

/// None unless the loop starts at the global id, steps by the global size, and cannot overflow.
std::optional<uint64_t> count_trips(const Reach& reach, const StrideLoop& loop,
                                    const Evaluation& values, const Range& range) {
  const Test& test = loop.first_test;
  const Bounds bound = values.exact(test.right, test.is_signed).over(values.items());
  const Wide step = range.global[0];
  const bool strides = range.dimensions == 1 &&
                       values.exact(test.left, true) == Linear::variable(first_index) &&
                       values.exact(loop.step, true) == Linear::constant(step);
  const Wide limit = Linear::any(reach.terms[test.left].bits).rest.high;
  // The range of a joined kernel may be rounded up a little.
  if (!strides || !bound.is_single() || bound.low <= 0 || bound.low > largest_extent ||
      bound.low + step + 4096 > limit)
    return std::nullopt;
  return bound.low;
}

Footprint footprint_of(const Touch& touch, const Evaluation& values, Interval buffer) {
  const Linear offset = values.exact(touch.offset, true);
  Footprint footprint{.buffer = buffer, .writes = touch.writes, .items = values.items()};
  Linear& addresses = footprint.addresses;
  std::copy_n(offset.factors.begin(), 3, addresses.factors.begin());
  const Bounds rest = offset.rest_with(addresses.factors, footprint.items);
  addresses.rest = {buffer.begin + rest.low, buffer.begin + rest.high + touch.size - 1};
  const Bounds all = addresses.over(footprint.items);
  const auto inside = [&](Wide address) {
    return static_cast<uint64_t>(std::clamp<Wide>(address, buffer.begin, buffer.end));
  };
  footprint.bytes = {inside(all.low), inside(all.high + 1)};
  return footprint;
}

/// Whether two different indices among `items` are sure to give addresses at least `width` apart.
bool spreads(const Factors& factors, const Items& items, Wide width) {
  std::array<size_t, 3> axes{0, 1, 2};
  std::ranges::sort(axes, {}, [&](size_t axis) { return magnitude(factors[axis]); });
  for (const size_t axis : axes) {
    if (items[axis].is_single())
      continue;
    if (magnitude(factors[axis]) < width)
      return false;
    width += magnitude(factors[axis]) * items[axis].width();
  }
  return true;
}

} // namespace

std::optional<Footprints> find_footprints(const Reach& reach, const KernelInfo& kernel,
                                          const Launch& launch, std::span<const Interval> buffers) {
  if (std::ranges::max(launch.range.global) > largest_extent)
    return std::nullopt;
  Footprints found{.range = launch.range};
  std::optional<Evaluation> all(std::in_place, reach.terms, kernel, launch.range, launch.arguments,
                                items_of(launch.range));
  if (reach.stride_loop) {
    const std::optional<uint64_t> trips =
        count_trips(reach, *reach.stride_loop, *all, launch.range);
    if (!trips)
      return std::nullopt;
    found = {.range = {.global = {*trips, 1, 1}}, .by_element = true};
    all.emplace(reach.terms, kernel, launch.range, launch.arguments, items_of(found.range));
  }

  all->for_each(reach.touches, [&](const Touch& touch, const Evaluation& values) {
    const Footprint footprint = footprint_of(touch, values, buffers[touch.argument]);
    if (std::ranges::find(found.list, footprint) == found.list.end())
      found.list.push_back(footprint);
  });
  return found;
}

bool conflict(const Footprint& a, const Footprint& b) {
  return (a.writes || b.writes) && a.bytes.overlaps(b.bytes);
}

bool meet_in_one_item(const Footprint& a, const Footprint& b) {
  const Linear both = either(a.addresses, a.items, b.addresses, b.items);
  Items items;
  std::ranges::transform(a.items, b.items, items.begin(), &Bounds::hull);
  return spreads(both.factors, items, both.rest.width() + 1);
}

std::optional<uint64_t> distance(const Footprint& a, const Footprint& b, size_t axis) {
  std::optional<uint64_t> least;
  for (const Wide step : {a.addresses.factors[axis], b.addresses.factors[axis]}) {
    if (step == 0)
      continue;
    Factors along{};
    along[axis] = step;
    const Bounds first = a.addresses.rest_with(along, a.items),
                 second = b.addresses.rest_with(along, b.items);
    const Wide rows = std::max(first.high - second.low, second.high - first.low) / magnitude(step);
    if (rows < least.value_or(largest_extent))
      least = rows;
  }
  return least;
}

} // namespace weft::chains
