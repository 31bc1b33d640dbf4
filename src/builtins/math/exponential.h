// Exponential and hyperbolic functions. Each splits its result into 2^n and a factor near one.
#pragma once

#include "real.h"

// Beyond these, 2^n is zero or infinite.
#define LOWEST_POWER BY_TYPE(-152, -1077)
#define HIGHEST_POWER BY_TYPE(130, 1026)

// factor * 2^n, where `rounded` is n + ROUNDER. Two steps reach infinity and the denormals.
HELPER Real scale_by(Real factor, Real rounded) {
  const Bits first = as_bits(rounded < ROUNDER ? POWER_OF_TWO(60) : POWER_OF_TWO(-60));
  const Bits second = 2 * as_bits((Real)1) - first;
  return factor * as_real((as_bits(rounded) << FRACTION_BITS) + first) * as_real(second);
}

// x - n ln(2)
HELPER Real less_ln2_multiple(Real x, Real rounded) {
  const Real n = rounded - ROUNDER;
  const Real nearly = x - n * LN2_1;
  return nearly - n * LN2_2;
}

// e^x * 2^shift
HELPER Real shifted_exp(Real x, int shift) {
  x = limit(x, LOWEST_POWER * LN2_1, HIGHEST_POWER * LN2_1);
  const Real rounded = x * LOG2E_1 + ROUNDER;
  return scale_by(POLYNOMIAL(less_ln2_multiple(x, rounded), 1, 1, EXP_TERMS),
                  shift == 0 ? rounded : rounded + shift);
}

BUILTIN Real exp(Real x) {
  return shifted_exp(x, 0);
}

BUILTIN Real exp2(Real x) {
  x = limit(x, LOWEST_POWER, HIGHEST_POWER);
  const Real rounded = x + ROUNDER;
  return scale_by(POLYNOMIAL(x - (rounded - ROUNDER), 1, EXP2_TERMS), rounded);
}

BUILTIN Real exp10(Real x) {
  x = limit(x, LOWEST_POWER * LOG10_2_1, HIGHEST_POWER * LOG10_2_1);
  const Real rounded = x * LOG2_10 + ROUNDER;
  const Real n = rounded - ROUNDER;
  const Real nearly = x - n * LOG10_2_1;
  return scale_by(POLYNOMIAL(nearly - n * LOG10_2_2, 1, EXP10_TERMS), rounded);
}

// (e^x - 1) * 2^shift, for an x at which 2^(n + shift) is a normal number.
HELPER Real shifted_expm1(Real x, int shift) {
  const Real rounded = x * LOG2E_1 + ROUNDER;
  const Real r = less_ln2_multiple(x, rounded);
  const Real power = as_real((as_bits(rounded) << FRACTION_BITS) + as_bits(POWER_OF_TWO(shift)));
  const Real fraction = r * r * POLYNOMIAL(r, EXP_TERMS) + r;
  return power * fraction + (power - POWER_OF_TWO(shift));
}

BUILTIN Real expm1(Real x) {
  const Real result = 4 * shifted_expm1(limit(x, -40, (BIAS + 2) * LN2_1), -2);
  return ABS(x) < POWER_OF_TWO(-60) ? x : result;
}

BUILTIN Real tanh(Real x) {
  const Real grown = shifted_expm1(2 * limit(ABS(x), -INFINITY, 20), 0);
  return WITH_SIGN(grown / (grown + 2), x);
}

BUILTIN Real cosh(Real x) {
  const Real rising = shifted_exp(ABS(x), -1);
  return rising + 0.25f / rising;
}

BUILTIN Real sinh(Real x) {
  const Real size = ABS(x);
  const Real rising = shifted_exp(size, -1);
  const Real near_zero = size * (x * x) * POLYNOMIAL(x * x, SINH_TERMS) + size;
  return WITH_SIGN(size < 1 ? near_zero : rising - 0.25f / rising, x);
}
