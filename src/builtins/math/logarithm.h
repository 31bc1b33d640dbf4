#pragma once

#include "real.h"

// A number as (1 + fraction) * 2^exponent, with 1 + fraction between sqrt(1/2) and sqrt(2).
typedef struct {
  Real fraction;
  Real exponent;
} Split;

HELPER Split split_normal(Real x) {
  const Bits shifted = as_bits(x) - as_bits(BY_TYPE(M_SQRT1_2_F, M_SQRT1_2));
  const Bits exponent_field = shifted & ~(Bits)0 << FRACTION_BITS;
#if IS_DOUBLE
  // Few processors convert vectors of 64-bit integers.
  const Real exponent =
      as_real((shifted ^ SIGN_BIT) >> FRACTION_BITS | as_bits(ROUNDER)) - (ROUNDER + 2048);
#else
  const Real exponent = (SignedBits)shifted >> FRACTION_BITS;
#endif
  return (Split){as_real(as_bits(x) - exponent_field) - 1, exponent};
}

// Where the logarithm is not finite, the exponent is that logarithm.
HELPER Split split(Real x) {
  Split parts = split_normal(x);
  if (UNLIKELY(!(x >= SMALLEST_NORMAL && x < INFINITY))) {
    parts = split_normal(x * POWER_OF_TWO(60));
    parts.exponent += x == 0 ? -INFINITY : x < 0 ? NAN : x < 1 ? -60 : x;
  }
  return parts;
}

// ln(1 + f) - f
HELPER Real log_curvature(Real f) {
#if IS_DOUBLE
  const Real s = f / (f + 2);
  const Real half_square = f * f / 2;
  return s * (s * s * POLYNOMIAL(s * s, ATANH_TERMS) + half_square) - half_square;
#else
  return f * f * POLYNOMIAL(f, LOG_TERMS);
#endif
}

HELPER Real log_of_fraction(Real f) {
#if IS_DOUBLE
  return f + log_curvature(f);
#else
  return f * f * POLYNOMIAL(f, LOG_TERMS) + f;
#endif
}

BUILTIN Real log(Real x) {
  const Split parts = split(x);
  return parts.exponent * (LN2_1 + LN2_2) + log_of_fraction(parts.fraction);
}

BUILTIN Real log2(Real x) {
  const Split parts = split(x);
  return log_of_fraction(parts.fraction) * LOG2E_1 + parts.exponent;
}

BUILTIN Real log10(Real x) {
  const Split parts = split(x);
  const Real small = log_curvature(parts.fraction) * LOG10E_1 + parts.fraction * LOG10E_2;
  const Real rest = parts.fraction * LOG10E_1 + small;
  return parts.exponent * (LOG10_2_1 + LOG10_2_2) + rest;
}

// x / y, where x is the rounding error of y, and y is 1 + fraction times a power of two. Dividing
// doubles is slow, and a tenth of such a quotient is lost in the logarithm's own rounding.
HELPER Real roughly_divide(Real x, Real y, Real fraction) {
#if IS_DOUBLE
  const Bits exponent_field = as_bits(y) - as_bits(1 + fraction);
  const Real quotient = x * POLYNOMIAL(fraction, 1, -1, 1) * as_real(as_bits(1.0) - exponent_field);
  return y < POWER_OF_TWO(60) ? quotient : 0;
#else
  return x / y;
#endif
}

BUILTIN Real log1p(Real x) {
  const Real sum = 1 + x;
  const Split parts = split_normal(sum);
  const Real lost = roughly_divide(x - (sum - 1), sum, parts.fraction);
  const Real small = parts.exponent * LN2_2 + lost;
  const Real result =
      parts.exponent * LN2_1 + (parts.fraction + (log_curvature(parts.fraction) + small));
  if (UNLIKELY(!(sum > 0 && sum < INFINITY)))
    return sum == 0 ? -INFINITY : sum < 0 ? NAN : sum;
  return x == 0 ? x : result;
}
