#include "compiler/cpu/analysis/shape_rules.hpp"

#include <algorithm>
#include <bit>

namespace weft::compiler::cpu::rules {
namespace {

/// More would cost further rounds of the analysis in loops, and tell nothing about 16 lanes.
constexpr unsigned most_known_bits = 16;

const Shape varying{.kind = Shape::varying};

uint64_t low_ones(unsigned count) {
  return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

int64_t sign_extended(uint64_t value, unsigned bits) {
  return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits);
}

/// A lane's value, less the multiple of 2^known_bits that all lanes have in common with the base.
uint64_t low(const Shape& shape, unsigned lane) {
  return shape.residue + shape.offset(lane);
}

/// The shape whose lane k holds `value(k)` plus one multiple of 2^known_bits for all.
template <class Value>
Shape tabulate(Domain domain, unsigned known_bits, Value value) {
  Shape shape = shared(domain.bits, known_bits, value(0));
  for (unsigned lane = 0; lane < domain.lanes; ++lane)
    shape.offsets.push_back(sign_extended(value(lane) - value(0), domain.bits));
  return span(shape) == 0 ? Shape{.kind = Shape::exact} : shape;
}

} // namespace

uint64_t span(const Shape& value) {
  if (value.offsets.empty())
    return 0;
  const auto [least, most] = std::ranges::minmax(value.offsets);
  return static_cast<uint64_t>(most) - least;
}

bool is_aligned(const Shape& value) {
  return std::ranges::all_of(value.offsets, [&](int64_t offset) {
    return (value.residue + offset) >> value.known_bits == 0;
  });
}

bool stays_clear(unsigned bits, const Shape& value, ValueRange range) {
  const __int128 limit = __int128{1} << (bits - 1), margin = span(value);
  return range.low - margin >= -limit && range.high + margin < limit;
}

Shape guess(Offsets offsets) {
  return {.kind = Shape::guessed, .offsets = std::move(offsets)};
}

// All lanes take the same side, so the result has that side's base. The offsets must then be those
// of both, and only the low bits on which both agree are known.
Shape join(const Shape& first, const Shape& second) {
  if (first.kind == Shape::unknown || second.kind == Shape::unknown)
    return first.kind == Shape::unknown ? second : first;
  if (first.kind == Shape::varying || second.kind == Shape::varying ||
      first.offsets != second.offsets)
    return varying;
  const uint8_t bits = std::min<int>(
      {first.known_bits, second.known_bits, std::countr_zero(first.residue ^ second.residue)});
  return {std::max(first.kind, second.kind), bits, first.residue & low_ones(bits), first.offsets};
}

// The sign bit stays out of the known bits. Lanes that differ only in those then have one sign,
// which shift_right and extension rely on.
Shape shared(unsigned bits, unsigned known_bits, uint64_t value) {
  const uint8_t known = std::min({known_bits, bits - 1, most_known_bits});
  return {.kind = Shape::exact, .known_bits = known, .residue = value & low_ones(known)};
}

// Wrapping sums and products are exact modulo 2^bits, so the offsets combine as the values do. A
// factor of 2^n moves the known bits up by n.
Shape sum(Domain domain, const Shape& first, const Shape& second, uint64_t factor) {
  return tabulate(
      domain, std::min<unsigned>(first.known_bits, second.known_bits + std::countr_zero(factor)),
      [&](unsigned lane) { return low(first, lane) + low(second, lane) * factor; });
}

Shape multiple(Domain domain, const Shape& value, uint64_t factor) {
  return sum(domain, shared(domain.bits, domain.bits, 0), value, factor);
}

Shape bitwise(Domain domain, Bitwise operation, const Shape& value, uint64_t constant) {
  const auto in_lane = [&](unsigned lane) {
    const uint64_t bits = low(value, lane);
    return operation == Bitwise::conjunction   ? bits & constant
           : operation == Bitwise::disjunction ? bits | constant
                                               : bits ^ constant;
  };
  // Each bit of the result depends on that bit alone. The high bits are the same in all lanes, or
  // are cleared, and the low ones can be worked out.
  const bool clears_high_bits =
      operation == Bitwise::conjunction && constant >> value.known_bits == 0;
  if (is_aligned(value) || clears_high_bits)
    return tabulate(domain, value.known_bits, in_lane);
  // Inverting every bit is -1 - value.
  if (operation == Bitwise::exclusion && constant == low_ones(domain.bits))
    return tabulate(domain, value.known_bits, [&](unsigned lane) { return ~low(value, lane); });

  // If the lanes cross no boundary, the constant may keep all the bits in which they differ, or
  // none.
  const uint64_t differing = low_ones(std::bit_width(span(value)));
  const uint64_t kept = (operation == Bitwise::conjunction ? constant : ~constant) & differing;
  if (kept == differing)
    return guess(value.offsets);
  return kept == 0 && operation != Bitwise::exclusion ? guess({}) : varying;
}

Shape shift_right(Domain domain, const Shape& value, unsigned count) {
  Shape shifted = tabulate(
      domain, value.known_bits - std::min<unsigned>(count, value.known_bits),
      [&](unsigned lane) -> uint64_t { return static_cast<int64_t>(low(value, lane)) >> count; });
  // The high bits, the sign among them, are the same in all lanes, and so is all that comes of
  // them.
  if (is_aligned(value))
    return shifted;
  if (std::ranges::all_of(value.offsets,
                          [&](int64_t offset) { return (offset & low_ones(count)) == 0; }))
    return guess(shifted.offsets);
  return span(value) >> count == 0 ? guess({}) : varying;
}

Shape extension(Domain domain, Sign sign, const Shape& value, ValueRange range) {
  // No lane carries out of the known bits, and all have one sign.
  if (is_aligned(value))
    return value;
  // A running lane's value is the base plus its offset as plain signed numbers, which a sign
  // extension keeps. The base of an unsigned value may be negative although no running lane is.
  if (stays_clear(domain.bits, value, range) && (sign == Sign::kept || range.low >= 0))
    return value;
  return span(value) >> (domain.bits - 1) == 0 ? guess(value.offsets) : varying;
}

Shape either(const Shape& first, const Shape& second) {
  if (first.kind == Shape::varying || second.kind == Shape::varying)
    return varying;
  if (!first.offsets.empty() && !second.offsets.empty() && first.offsets != second.offsets) {
    // Inside an edge that mirrors, the lanes go forwards.
    const int64_t one = first.offsets.back(), other = second.offsets.back();
    return (one > 0) == (other > 0) ? varying : guess(one > 0 ? first.offsets : second.offsets);
  }
  return guess(first.offsets.empty() ? second.offsets : first.offsets);
}

} // namespace weft::compiler::cpu::rules
