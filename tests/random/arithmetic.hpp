// What OpenCL C's operations give for one component, worked out with the host's own arithmetic.
#pragma once

#include "program.hpp"

#include <span>

namespace weft::random {

/// Wraps to the type, and extends again.
Word wrapped(Type type, Word value);
Word from_real(Type type, double value);
double to_real(Type type, Word value);
/// An integer's value as a number.
__int128 to_number(Type type, Word value);

/// For the operations from Op::add to Op::unequal, and for conversions between numbers. None where
/// the result is undefined, or is left to the implementation.
std::optional<Word> compute(const Expression& expression, std::span<const Word> operands);

} // namespace weft::random
