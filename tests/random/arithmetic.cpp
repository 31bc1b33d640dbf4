#include "arithmetic.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace weft::random {
namespace {

using Number = __int128;
using Result = std::optional<Word>;

Number lowest(Type type) {
  return type.is_signed() ? -(Number{1} << (type.bits - 1)) : 0;
}

Number highest(Type type) {
  return (Number{1} << (type.bits - (type.is_signed() ? 1 : 0))) - 1;
}

Word saturated(Type type, Number value) {
  return static_cast<Word>(std::clamp(value, lowest(type), highest(type)));
}

Result integer_result(const Expression& expression, Word first, Word second) {
  const Type type = expression.type;
  // A scalar narrower than int is promoted.
  const Type computed = type.width == 1 && type.bits < 32 ? i32 : type;
  const Number a = to_number(type, first), b = to_number(type, second);
  const auto unless_overflow = [&](Number exact) -> Result {
    const bool fits = exact >= lowest(computed) && exact <= highest(computed);
    return fits || !computed.is_signed() || expression.careful ? Result(exact) : std::nullopt;
  };
  const auto product = static_cast<unsigned __int128>(a) * static_cast<unsigned __int128>(b);
  const Word bits = wrapped(type.as(Type::unsigned_integer), first);
  const unsigned count = second % computed.bits, turn = second % type.bits;
  switch (expression.op) {
  case Op::add:
    return unless_overflow(a + b);
  case Op::subtract:
    return unless_overflow(a - b);
  case Op::multiply:
    return unless_overflow(static_cast<Number>(product));
  case Op::negate:
    return unless_overflow(-a);
  case Op::divide:
  case Op::remainder: {
    const Number divisor = expression.careful ? (b & 127) | 1 : b;
    if (divisor == 0 || a / divisor > highest(computed))
      return std::nullopt;
    return expression.op == Op::divide ? a / divisor : a % divisor;
  }
  case Op::divide_then_test:
    return b == 0 ? a : a / b;
  case Op::bit_and:
    return first & second;
  case Op::bit_or:
    return first | second;
  case Op::bit_xor:
    return first ^ second;
  case Op::bit_not:
    return ~first;
  case Op::shift_left:
    return first << count;
  case Op::shift_right:
    return a >> count;
  case Op::min:
    return std::min(a, b);
  case Op::max:
    return std::max(a, b);
  case Op::add_sat:
    return saturated(type, a + b);
  case Op::sub_sat:
    return saturated(type, a - b);
  case Op::hadd:
    return (a + b) >> 1;
  case Op::rhadd:
    return (a + b + 1) >> 1;
  case Op::mul_hi:
    return product >> type.bits;
  case Op::rotate:
    return turn == 0 ? bits : bits << turn | bits >> (type.bits - turn);
  case Op::clz:
    return type.bits - std::bit_width(bits);
  case Op::popcount:
    return std::popcount(bits);
  case Op::abs:
    return a == lowest(type) && type.is_signed() ? std::nullopt : Result(a < 0 ? -a : a);
  default:
    return std::nullopt;
  }
}

template <class Real>
Real real_result(Op op, Real a, Real b, Real c) {
  switch (op) {
  case Op::add:
    return a + b;
  case Op::subtract:
    return a - b;
  case Op::multiply:
    return a * b;
  case Op::divide:
    return a / b;
  case Op::min:
  case Op::max: // Either zero may be taken for the lesser.
    return a == 0 && b == 0 ? NAN : op == Op::min ? std::fmin(a, b) : std::fmax(a, b);
  case Op::negate:
    return -a;
  case Op::abs:
    return std::fabs(a);
  case Op::sqrt:
    return std::sqrt(a);
  case Op::floor:
    return std::floor(a);
  case Op::fma:
    return std::fma(a, b, c);
  default:
    return NAN;
  }
}

Result converted(const Expression& expression, Word value) {
  const Type from = expression.operands[0].type, to = expression.type;
  const bool saturates = expression.op == Op::convert_sat || expression.careful;
  if (from.is_integer() && to.is_integer())
    return saturates ? saturated(to, to_number(from, value)) : value;
  if (from.is_integer()) {
    const Number number = to_number(from, value);
    return from_real(to, to.bits == 32 ? static_cast<float>(number) : static_cast<double>(number));
  }
  if (!to.is_integer())
    return from_real(to, to_real(from, value));
  const auto whole = static_cast<Number>(std::clamp(to_real(from, value), -0x1p100, 0x1p100));
  return saturates || (whole >= lowest(to) && whole <= highest(to)) ? Result(saturated(to, whole))
                                                                    : std::nullopt;
}

template <class Value>
bool compared(Op op, Value a, Value b) {
  return op == Op::less ? a < b : op == Op::less_equal ? a <= b : (a == b) == (op == Op::equal);
}

} // namespace

Word wrapped(Type type, Word value) {
  const unsigned spare = 64 - type.bits;
  return type.is_signed() ? static_cast<int64_t>(value << spare) >> spare : value << spare >> spare;
}

Word from_real(Type type, double value) {
  return type.bits == 32 ? std::bit_cast<uint32_t>(static_cast<float>(value))
                         : std::bit_cast<Word>(value);
}

double to_real(Type type, Word value) {
  return type.bits == 32 ? std::bit_cast<float>(static_cast<uint32_t>(value))
                         : std::bit_cast<double>(value);
}

Number to_number(Type type, Word value) {
  return type.is_signed() ? Number{static_cast<int64_t>(value)} : Number{value};
}

Result compute(const Expression& expression, std::span<const Word> operands) {
  const Op op = expression.op;
  const Type type = expression.type, from = expression.operands[0].type;
  const Word a = operands[0], b = operands[operands.size() / 2], c = operands.back();
  Result result;
  if (op == Op::convert || op == Op::convert_sat) {
    result = converted(expression, a);
  } else if (op >= Op::less) {
    const bool holds = from.is_integer() || from.space != Space::none
                           ? compared(op, to_number(from, a), to_number(from, b))
                           : compared(op, to_real(from, a), to_real(from, b));
    result = !holds ? 0 : type.width == 1 ? 1 : -1;
  } else if (type.is_integer()) {
    result = integer_result(expression, a, b);
  } else {
    const double x = to_real(type, a), y = to_real(type, b), z = to_real(type, c);
    const double real =
        type.bits == 32 ? real_result<float>(op, x, y, z) : real_result(op, x, y, z);
    // The bits of a NaN are not specified.
    result = std::isnan(real) ? std::nullopt : Result(from_real(type, real));
  }
  return result ? Result(wrapped(type, *result)) : std::nullopt;
}

} // namespace weft::random
