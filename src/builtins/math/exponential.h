// Exponential and hyperbolic functions.
#pragma once

#include "shifted_exp.h"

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
