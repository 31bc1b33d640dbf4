#include "arithmetic.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <stdexcept>

namespace weft::ptx {
namespace {

using Word = uint64_t;
using Number = __int128;

Number number(Type type, Word value) {
  const Word whole = extended(type, value);
  return type.kind == 's' ? Number{static_cast<int64_t>(whole)} : Number{whole};
}

Word saturated(Type type, Number value) {
  const Number size = Number{1} << type.bits;
  return type.kind == 's' ? std::clamp(value, -size / 2, size / 2 - 1)
                          : std::clamp<Number>(value, 0, size - 1);
}

Word low_ones(Word count) {
  return count >= 64 ? ~Word{0} : (Word{1} << count) - 1;
}

double real(Type type, Word bits) {
  return type.bits == 32 ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                         : std::bit_cast<double>(bits);
}

template <class Value>
Word bits_of(Type type, Value value) {
  return type.bits == 32 ? std::bit_cast<uint32_t>(static_cast<float>(value))
                         : std::bit_cast<Word>(static_cast<double>(value));
}

[[noreturn]] void refuse(const Instruction& instruction) {
  std::string text = "the simulated card lacks the instruction " + instruction.name;
  for (const std::string& modifier : instruction.modifiers)
    text += "." + modifier;
  throw std::runtime_error(text);
}

Operation comparison(const Instruction& instruction) {
  // One bit each for less, equal, greater and unordered.
  static const std::map<std::string, unsigned> accepted{
      {"lt", 1},   {"eq", 2},   {"le", 3},  {"gt", 4},   {"ne", 5},   {"ge", 6},
      {"num", 7},  {"nan", 8},  {"ltu", 9}, {"equ", 10}, {"leu", 11}, {"gtu", 12},
      {"neu", 13}, {"geu", 14}, {"lo", 1},  {"ls", 3},   {"hi", 4},   {"hs", 6}};
  return [type = instruction.types[0],
          outcomes = accepted.at(instruction.modifiers[0])](Word a, Word b, Word, Word) {
    const std::partial_ordering order =
        type.kind == 'f' ? real(type, a) <=> real(type, b) : number(type, a) <=> number(type, b);
    return (outcomes & (order < 0 ? 1 : order == 0 ? 2 : order > 0 ? 4 : 8)) != 0;
  };
}

Operation conversion(const Instruction& instruction) {
  const Type to = instruction.types[0], from = instruction.types[1];
  const bool saturates = instruction.has("sat");
  if (from.kind != 'f' && to.kind != 'f')
    return [=](Word a, Word, Word, Word) {
      return extended(to, saturates ? saturated(to, number(from, a)) : extended(from, a));
    };
  if (instruction.has("rz") || instruction.has("rm") || instruction.has("rp") ||
      (to.kind == 'f' ? to.bits : from.bits) < 32)
    refuse(instruction);
  if (from.kind != 'f')
    return [=](Word a, Word, Word, Word) { return bits_of(to, number(from, a)); };
  using Rounding = double (*)(double);
  const Rounding round = instruction.has("rzi")   ? Rounding{std::trunc}
                         : instruction.has("rmi") ? Rounding{std::floor}
                         : instruction.has("rpi") ? Rounding{std::ceil}
                         : instruction.has("rni") ? Rounding{std::nearbyint}
                                                  : +[](double value) { return value; };
  return [=](Word a, Word, Word, Word) {
    const double value = round(real(from, a));
    if (to.kind == 'f')
      return bits_of(to, saturates ? std::fmin(std::fmax(value, 0), 1) : value);
    return std::isnan(value)
               ? 0
               : saturated(to, static_cast<Number>(std::clamp(value, -0x1p100, 0x1p100)));
  };
}

template <class Real>
Operation real_operation(const Instruction& instruction) {
  static const std::map<std::string, Real (*)(Real, Real, Real)> functions{
      {"add", [](Real a, Real b, Real) { return a + b; }},
      {"sub", [](Real a, Real b, Real) { return a - b; }},
      {"mul", [](Real a, Real b, Real) { return a * b; }},
      {"div", [](Real a, Real b, Real) { return a / b; }},
      {"fma", [](Real a, Real b, Real c) { return std::fma(a, b, c); }},
      {"min", [](Real a, Real b, Real) { return std::fmin(a, b); }},
      {"max", [](Real a, Real b, Real) { return std::fmax(a, b); }},
      {"copysign", [](Real a, Real b, Real) { return std::copysign(b, a); }},
      {"neg", [](Real a, Real, Real) { return -a; }},
      {"abs", [](Real a, Real, Real) { return std::fabs(a); }},
      {"sqrt", [](Real a, Real, Real) { return std::sqrt(a); }},
      {"rcp", [](Real a, Real, Real) { return 1 / a; }}};
  if (!functions.contains(instruction.name) ||
      !std::ranges::all_of(instruction.modifiers,
                           [](const std::string& each) { return each == "rn"; }))
    refuse(instruction);
  return [type = instruction.types[0], function = functions.at(instruction.name)](Word a, Word b,
                                                                                  Word c, Word) {
    return bits_of(type, function(real(type, a), real(type, b), real(type, c)));
  };
}

Word extract_field(Type type, Word value, Word start, Word length) {
  const Word available = std::min(length & 255, type.bits - std::min<Word>(start & 255, type.bits));
  const Word field = static_cast<Word>(number(type, value) >> std::min<Word>(start & 255, 64));
  if (type.kind != 's' || (length & 255) == 0)
    return field & low_ones(available);
  return available == 0 ? field : extended({'s', static_cast<unsigned>(available)}, field);
}

Word permute(Word low, Word high, Word selectors) {
  const Word bytes = high << 32 | (low & low_ones(32));
  Word result = 0;
  for (unsigned place = 0; place < 4; ++place, selectors >>= 4) {
    const Word byte = bytes >> 8 * (selectors & 7) & 255;
    result |= ((selectors & 8) != 0 ? (byte >> 7) * 255 : byte) << 8 * place;
  }
  return result;
}

Operation product(const Instruction& instruction) {
  const Type type = instruction.types[0];
  return [type, shift = instruction.has("hi") ? type.bits : 0,
          adds = instruction.name == "mad"](Word a, Word b, Word c, Word) {
    const auto whole = static_cast<unsigned __int128>(number(type, a)) *
                       static_cast<unsigned __int128>(number(type, b));
    return static_cast<Word>(whole >> shift) + (adds ? c : 0);
  };
}

Operation funnel_shift(const Instruction& instruction) {
  return
      [left = instruction.has("l"), wraps = instruction.has("wrap")](Word a, Word b, Word c, Word) {
        const Word both = b << 32 | (a & low_ones(32)),
                   count = wraps ? c % 32 : std::min<Word>(c & low_ones(32), 32);
        return left ? both << count >> 32 : both >> count;
      };
}

Operation integer_operation(const Instruction& instruction) {
  using Function = Number (*)(Type, Word, Word, Word, Word);
#define WEFT_RULE(name, result)                                                                    \
  {                                                                                                \
    name,                                                                                          \
        []([[maybe_unused]] Type t, Word a, [[maybe_unused]] Word b, [[maybe_unused]] Word c,      \
           [[maybe_unused]] Word d) -> Number { return result; }                                   \
  }
  static const std::map<std::string, Function> functions{
      WEFT_RULE("add", number(t, a) + number(t, b)),
      WEFT_RULE("sub", number(t, a) - number(t, b)),
      WEFT_RULE("div", number(t, b) == 0 ? -1 : number(t, a) / number(t, b)),
      WEFT_RULE("rem", number(t, b) == 0 ? -1 : number(t, a) % number(t, b)),
      WEFT_RULE("min", std::min(number(t, a), number(t, b))),
      WEFT_RULE("max", std::max(number(t, a), number(t, b))),
      WEFT_RULE("abs", std::max(number(t, a), -number(t, a))),
      WEFT_RULE("sad",
                std::max(number(t, a), number(t, b)) - std::min(number(t, a), number(t, b)) + c),
      WEFT_RULE("neg", -a),
      WEFT_RULE("and", (a & b)),
      WEFT_RULE("or", a | b),
      WEFT_RULE("xor", a ^ b),
      WEFT_RULE("not", ~a),
      WEFT_RULE("shl", (b & low_ones(32)) >= t.bits ? 0 : a << (b & 63)),
      WEFT_RULE("shr", number(t, a) >> std::min<Word>(b & low_ones(32), 64)),
      WEFT_RULE("popc", std::popcount(extended(t, a))),
      WEFT_RULE("clz", t.bits - std::bit_width(extended(t, a))),
      WEFT_RULE("brev", __builtin_bitreverse64(a) >> (64 - t.bits)),
      WEFT_RULE("bfe", extract_field(t, a, b, c)),
      WEFT_RULE("bfi", b ^ ((b ^ a << (c & 63)) & low_ones(d & 255) << (c & 63))),
      WEFT_RULE("prmt", permute(a, b, c))};
#undef WEFT_RULE
  const bool saturates = instruction.has("sat"), is_positive = instruction.has("relu");
  if (!functions.contains(instruction.name) ||
      instruction.modifiers.size() > size_t{saturates || is_positive})
    refuse(instruction);
  return [=, type = instruction.types[0],
          function = functions.at(instruction.name)](Word a, Word b, Word c, Word d) {
    Word result = 0;
    for (unsigned shift = 0; shift < type.count * type.bits; shift += type.bits) {
      Number part = function(type, a >> shift, b >> shift, c, d);
      part = is_positive ? std::max<Number>(part, 0) : part;
      result |=
          ((saturates ? saturated(type, part) : static_cast<Word>(part)) & low_ones(type.bits))
          << shift;
    }
    return result;
  };
}

} // namespace

uint64_t extended(Type type, uint64_t value) {
  const unsigned spare = 64 - type.bits;
  return type.kind == 's' ? static_cast<int64_t>(value << spare) >> spare : value << spare >> spare;
}

Operation operation_of(const Instruction& instruction) {
  const std::string& name = instruction.name;
  if (instruction.types.empty())
    refuse(instruction);
  const Type type = instruction.types[0];
  if (name == "selp")
    return [](Word a, Word b, Word c, Word) { return (c & 1) != 0 ? a : b; };
  if (name == "setp")
    return comparison(instruction);
  if (name == "cvt")
    return conversion(instruction);
  if (type.kind == 'f' && type.bits >= 32 && type.count == 1)
    return type.bits == 32 ? real_operation<float>(instruction)
                           : real_operation<double>(instruction);
  if (type.kind == 'f')
    refuse(instruction);
  if (name == "mul" || name == "mad")
    return product(instruction);
  return name == "shf" ? funnel_shift(instruction) : integer_operation(instruction);
}

} // namespace weft::ptx
