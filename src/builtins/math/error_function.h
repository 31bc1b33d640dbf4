#pragma once

#include "exponential.h"

BUILTIN float erf(float x) {
  const float size = limit(ABS(x), -INFINITY, 4);
  const float near_zero = x * POLYNOMIAL(x * x, ERF_TERMS);
  const float power = POLYNOMIAL(size - 1, ERF_TAIL_TERMS);
  const float rounded = power + ROUNDER;
  const float scale = as_float((as_uint(rounded) << FRACTION_BITS) + as_uint(1.0f));
  const float near_one = 1 - scale * POLYNOMIAL(power - (rounded - ROUNDER), 1, EXP2_TERMS);
  return size >= 1 ? WITH_SIGN(near_one, x) : near_zero;
}

BUILTIN float erfc(float x) {
  const float size = limit(ABS(x), -INFINITY, 10.25f);
  const float reciprocal = 1 / (size + 2);
  const float factor = POLYNOMIAL((size - 2) * reciprocal, ERFC_TERMS) * reciprocal;
  // The exponential would magnify the rounding of the square.
  const float square = size * size;
  const float tail = (factor - factor * FMA(size, size, -square)) * shifted_exp(-square, 0);
  return x < 0 ? 2 - tail : tail;
}
