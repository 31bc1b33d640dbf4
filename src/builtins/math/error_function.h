#pragma once

#include "shifted_exp.h"

#if IS_DOUBLE
BUILTIN double erf(double x) {
  const double size = limit(ABS(x), -INFINITY, 6);
  return WITH_SIGN(shifted_expm1(-size * POLYNOMIAL(size, ERF_TERMS), 0), x);
}
#else
BUILTIN float erf(float x) {
  const float size = limit(ABS(x), -INFINITY, 4);
  const float near_zero = x * POLYNOMIAL(x * x, ERF_TERMS);
  const float power = POLYNOMIAL(size - 1, ERF_TAIL_TERMS);
  const float rounded = power + ROUNDER;
  const float scale = as_float((as_uint(rounded) << FRACTION_BITS) + as_uint(1.0f));
  const float near_one = 1 - scale * POLYNOMIAL(power - (rounded - ROUNDER), 1, EXP2_TERMS);
  return size >= 1 ? WITH_SIGN(near_one, x) : near_zero;
}
#endif

BUILTIN Real erfc(Real x) {
  const Real size = limit(ABS(x), -INFINITY, BY_TYPE(10.25f, 27.3));
  const Real centre = BY_TYPE(2, 4);
  const Real reciprocal = 1 / (size + centre);
  const Real factor = POLYNOMIAL((size - centre) * reciprocal, ERFC_TERMS) * reciprocal;
  // The exponential would magnify the rounding of the square.
  const Real square = size * size;
  const Real tail = (factor - factor * FMA(size, size, -square)) * shifted_exp(-square, 0);
  return x < 0 ? 2 - tail : tail;
}
