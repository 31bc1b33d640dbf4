// The shape of an operation's result, from those of its operands. These are functions of plain
// data, and tests/analyses tries each against lane-by-lane arithmetic.
//
// Where a rule answers `exact`, the result's base is the same operation on the operands' bases,
// with wrapping and without flags, except as `extension` says. No rule asks which lanes are
// running: each argues about one lane at a time from "base plus offset", so it holds for any set of
// them. A guess needs no argument, since code tests it. Operands are exact or guessed, and the
// caller makes the result a guess if any of them is one.
#pragma once

#include "compiler/cpu/analysis/shape.hpp"

namespace weft::compiler::cpu::rules {

/// A vector of integers.
struct Domain {
  unsigned lanes;
  unsigned bits;
};

enum class Bitwise : uint8_t { conjunction, disjunction, exclusion };
enum class Sign : uint8_t { none, kept };

/// The most that can be said of a value that has either shape, the same one in all lanes.
Shape join(const Shape& first, const Shape& second);

/// A value that all lanes share, and whose low `known_bits` are those of `value`.
Shape shared(unsigned bits, unsigned known_bits, uint64_t value);

/// `first + second * factor`.
Shape sum(Domain domain, const Shape& first, const Shape& second, uint64_t factor);
/// `value * factor`. With a factor of 1, it also truncates a wider value.
Shape multiple(Domain domain, const Shape& value, uint64_t factor);

Shape bitwise(Domain domain, Bitwise operation, const Shape& value, uint64_t constant);
/// For either kind of right shift, by less than the width.
Shape shift_right(Domain domain, const Shape& value, unsigned count);

/// To any wider type, from `domain`. `range` is the narrow value's in the running lanes. The base
/// is extended as the lanes are if is_aligned(value), and otherwise always with its sign.
Shape extension(Domain domain, Sign sign, const Shape& value, ValueRange range);

/// A guess for a choice that neighbouring lanes usually make alike.
Shape either(const Shape& first, const Shape& second);
Shape guess(Offsets offsets);

/// Whether the lanes differ only within the known bits.
bool is_aligned(const Shape& value);
/// Whether the base of a value in this range cannot have wrapped: it is then a running lane's value
/// minus that lane's offset as a plain number.
bool stays_clear(unsigned bits, const Shape& value, ValueRange range);
/// The greatest distance between two lanes.
uint64_t span(const Shape& value);

} // namespace weft::compiler::cpu::rules
