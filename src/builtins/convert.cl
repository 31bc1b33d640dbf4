// convert_T, with every rounding and with saturation.
#include "library.h"

enum Rounding { to_nearest, to_zero, upward, downward };

HELPER float widen(half x) {
  return x;
}
HELPER float widen(float x) {
  return x;
}
HELPER double widen(double x) {
  return x;
}

// Integer from integer

#define INTEGER_FROM_INTEGER_AS(suffix, To, From)                                                  \
  BUILTIN To convert_##To##suffix(From x) {                                                        \
    return (To)x;                                                                                  \
  }                                                                                                \
  BUILTIN To convert_##To##_sat##suffix(From x) {                                                  \
    const From low = LOWEST(To) > LOWEST(From) ? (From)LOWEST(To) : (From)LOWEST(From);            \
    const From high = HIGHEST(To) < HIGHEST(From) ? (From)HIGHEST(To) : (From)HIGHEST(From);       \
    return (To)__builtin_elementwise_min(__builtin_elementwise_max(x, low), high);                 \
  }

#define INTEGER_FROM_INTEGER(From, To)                                                             \
  INTEGER_FROM_INTEGER_AS(, To, From)                                                              \
  INTEGER_FROM_INTEGER_AS(_rte, To, From)                                                          \
  INTEGER_FROM_INTEGER_AS(_rtz, To, From)                                                          \
  INTEGER_FROM_INTEGER_AS(_rtp, To, From) INTEGER_FROM_INTEGER_AS(_rtn, To, From)

// Integer from floating point

// Narrow types go through int, which every target converts to in one instruction.
#define TRUNCATE(To, x) (sizeof(To) < sizeof(int) ? (To)(int)(x) : (To)(x))

#define SATURATE(Real, digits, To)                                                                 \
  HELPER To saturate_##To(Real x) {                                                                \
    const Real low = LOWEST(To), high = (Real)HIGHEST(To);                                         \
    const Real number = IS_SIGNED(To) && x != x ? 0 : x;                                           \
    const Real raised = number > low ? number : low;                                               \
    if (BITS(To) < digits)                                                                         \
      return TRUNCATE(To, raised < high ? raised : high);                                          \
    return raised >= high ? (To)HIGHEST(To) : (To)raised;                                          \
  }

#define INTEGER_FROM_REAL_AS(suffix, rounded, To, From)                                            \
  BUILTIN To convert_##To##suffix(From x) {                                                        \
    return TRUNCATE(To, rounded(widen(x)));                                                        \
  }                                                                                                \
  BUILTIN To convert_##To##_sat##suffix(From x) {                                                  \
    return saturate_##To(rounded(widen(x)));                                                       \
  }

#define INTEGER_FROM_REAL(From, To)                                                                \
  INTEGER_FROM_REAL_AS(, , To, From)                                                               \
  INTEGER_FROM_REAL_AS(_rtz, , To, From)                                                           \
  INTEGER_FROM_REAL_AS(_rte, __builtin_elementwise_roundeven, To, From)                            \
  INTEGER_FROM_REAL_AS(_rtp, __builtin_elementwise_ceil, To, From)                                 \
  INTEGER_FROM_REAL_AS(_rtn, __builtin_elementwise_floor, To, From)

#define TO_INTEGER(To)                                                                             \
  SATURATE(float, FLT_MANT_DIG, To)                                                                \
  SATURATE(double, DBL_MANT_DIG, To)                                                               \
  FOR_INTEGERS(INTEGER_FROM_INTEGER, To) FOR_FLOATS(INTEGER_FROM_REAL, To)

TO_INTEGER(char)
TO_INTEGER(uchar)
TO_INTEGER(short)
TO_INTEGER(ushort)
TO_INTEGER(int)
TO_INTEGER(uint)
TO_INTEGER(long)
TO_INTEGER(ulong)

// Floating point: round to nearest, then step to the neighbour if that was the wrong way.

#define REDIRECT(Real, Bits)                                                                       \
  HELPER Real redirect(Real nearest, bool too_high, bool too_low, enum Rounding rounding) {        \
    const Bits bits = as_##Bits(nearest);                                                          \
    const bool negative = bits < 0;                                                                \
    const bool raise = too_low && (rounding == upward || (rounding == to_zero && negative));       \
    const bool lower = too_high && (rounding == downward || (rounding == to_zero && !negative));   \
    const Bits step = (Bits)raise - (Bits)lower;                                                   \
    return as_##Real((Bits)(negative ? bits - step : bits + step));                                \
  }
REDIRECT(half, short)
REDIRECT(float, int)
REDIRECT(double, long)

#define ROUND_INTEGER(From, To, digits)                                                            \
  HELPER To round_to_##To(From x, enum Rounding rounding) {                                        \
    const To nearest = (To)x;                                                                      \
    if (BITS(From) < digits)                                                                       \
      return nearest;                                                                              \
    const bool beyond = nearest >= (To)HIGHEST(From);                                              \
    const From back = beyond ? x : (From)nearest;                                                  \
    return redirect(nearest, beyond || back > x, back < x, rounding);                              \
  }
FOR_INTEGERS(ROUND_INTEGER, float, FLT_MANT_DIG)
FOR_INTEGERS(ROUND_INTEGER, double, DBL_MANT_DIG)

#define ROUND_REAL(From, To)                                                                       \
  HELPER To round_to_##To(From x, enum Rounding rounding) {                                        \
    const To nearest = (To)x;                                                                      \
    return sizeof(To) >= sizeof(From) ? nearest                                                    \
                                      : redirect(nearest, nearest > x, nearest < x, rounding);     \
  }
FOR_FLOATS(ROUND_REAL, float)
FOR_FLOATS(ROUND_REAL, double)
ROUND_REAL(half, half)
ROUND_REAL(float, half)

// A float with an odd last bit remembers that the double was not exact, so nothing rounds twice.
HELPER half round_to_half(double x, enum Rounding rounding) {
  const float truncated = round_to_float(x, to_zero);
  const float odd = as_float(as_int(truncated) | (truncated != x));
  return round_to_half(odd, rounding);
}

// The clamp keeps LLVM from joining the two conversions into one that x86 lacks.
#define ROUND_INTEGER_TO_HALF(From)                                                                \
  HELPER half round_to_half(From x, enum Rounding rounding) {                                      \
    return round_to_half(fmin((float)x, 0x1p17f), rounding);                                       \
  }
FOR_INTEGERS(ROUND_INTEGER_TO_HALF)

#define REAL_FROM(From, To)                                                                        \
  BUILTIN To convert_##To(From x) {                                                                \
    return round_to_##To(x, to_nearest);                                                           \
  }                                                                                                \
  BUILTIN To convert_##To##_rte(From x) {                                                          \
    return round_to_##To(x, to_nearest);                                                           \
  }                                                                                                \
  BUILTIN To convert_##To##_rtz(From x) {                                                          \
    return round_to_##To(x, to_zero);                                                              \
  }                                                                                                \
  BUILTIN To convert_##To##_rtp(From x) {                                                          \
    return round_to_##To(x, upward);                                                               \
  }                                                                                                \
  BUILTIN To convert_##To##_rtn(From x) {                                                          \
    return round_to_##To(x, downward);                                                             \
  }
FOR_SCALARS(REAL_FROM, half)
FOR_SCALARS(REAL_FROM, float)
FOR_SCALARS(REAL_FROM, double)
