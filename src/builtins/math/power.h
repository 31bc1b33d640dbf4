// Powers, as 2^(y log2(x)). The result magnifies any error of the logarithm, so that is kept as a
// sum.
#pragma once

#include "exponential.h"
#include "logarithm.h"

typedef struct {
  Real high;
  Real low;
} Sum;

// Exact if `larger` is zero or no smaller than `smaller`.
HELPER Sum add_exactly(Real larger, Real smaller) {
  const Real high = larger + smaller;
  return (Sum){high, (larger - high) + smaller};
}

// For a finite x above zero. With s = f / (2 + f), ln(1 + f) = 2 atanh(s).
HELPER Sum precise_log2(Real x) {
  const bool denormal = x < SMALLEST_NORMAL;
  const Split parts = split_normal(denormal ? x * POWER_OF_TWO(60) : x);
  const Real exponent = denormal ? parts.exponent - 60 : parts.exponent;
  const Real f = parts.fraction;
  const Real reciprocal = 1 / (f + 2);
  const Real s = f * reciprocal;
  const Real s_low = FMA(-s, f, f - 2 * s) * reciprocal;
  const Real square = s * s;
  const Real cube = square * s;

  Real high = s * (2 * LOG2E_1);
  Real low = FMA(s, 2 * LOG2E_1, -high) + s * (2 * LOG2E_2);
  low += (s_low * square + s_low) * (2 * LOG2E_1);
#if IS_DOUBLE
  const Real cube_low = FMA(square, s, -cube) + FMA(s, s, -square) * s;
  const Real cubic = cube * TWO_THIRDS_LOG2E_1;
  const Sum head = add_exactly(high, cubic);
  high = head.high;
  low += head.low + FMA(cube, TWO_THIRDS_LOG2E_1, -cubic) + cube_low * TWO_THIRDS_LOG2E_1;
  low += cube * POLYNOMIAL(square, TWO_THIRDS_LOG2E_2, POW_TERMS);
#else
  low += cube * POLYNOMIAL(square, TWO_THIRDS_LOG2E_1, POW_TERMS);
#endif
  const Sum whole = add_exactly(exponent, high);
  return add_exactly(whole.high, whole.low + low);
}

// x^y for a finite x above zero and a finite y. Only a y that `is_sum` has a low part.
HELPER Real finite_power(Real x, Sum y, bool is_sum) {
  const Sum logarithm = precise_log2(x);
  const Real rounded = limit(y.high * logarithm.high, LOWEST_POWER, HIGHEST_POWER) + ROUNDER;
  Real r = y.high * logarithm.low + FMA(y.high, logarithm.high, ROUNDER - rounded);
  if (is_sum)
    r += y.low * logarithm.high;
  return scale_by(POLYNOMIAL(limit(r, -1, 1), 1, EXP2_TERMS), rounded);
}

HELPER bool is_ordinary(Real x) {
  return (x > 0) & (x < INFINITY);
}

// `power` is finite_power of |x| and y, which is corrected where either is out of its range.
HELPER Real power_of_size(Real power, Real x, Real y) {
  const Real size = ABS(x);
  if (!is_ordinary(size) | (ABS(y) == INFINITY))
    power = size == 1 ? 1 : (size > 1) == (y > 0) ? INFINITY : 0;
  return (x != x) | (y != y) ? NAN : power;
}

BUILTIN Real pow(Real x, Real y) {
  // Squares are common, and with a constant exponent nothing else is left.
  if (y == 2)
    return x * x;
  Real power = finite_power(ABS(x), (Sum){y, 0}, false);
  if (UNLIKELY(!is_ordinary(x) | !(ABS(y) < INFINITY))) {
    const bool whole = trunc(y) == y;
    const bool odd = whole & (trunc(y / 2) * 2 != y);
    power = power_of_size(power, x, y);
    power = odd ? WITH_SIGN(power, x) : power;
    power = is_ordinary(-x) & !whole ? NAN : power;
    power = (x == 1) | (y == 0) ? 1 : power;
  }
  return power;
}

BUILTIN Real powr(Real x, Real y) {
  Real power = finite_power(ABS(x), (Sum){y, 0}, false);
  if (UNLIKELY(!is_ordinary(x) | !(ABS(y) < INFINITY))) {
    const bool undefined = (x < 0) | (y == 0) | (x == 1);
    power = undefined ? NAN : power_of_size(power, x, y);
  }
  return power;
}

BUILTIN Real pown(Real x, int n) {
  if (n == 2)
    return x * x;
  // A float may not hold all of n.
  const Sum y = add_exactly(n & ~0xff, n & 0xff);
  Real power = finite_power(ABS(x), y, !IS_DOUBLE);
  if (UNLIKELY(!is_ordinary(ABS(x))))
    power = n == 0 ? 1 : power_of_size(power, x, y.high);
  return flip_sign(power, as_bits(x) & (Bits)n << (BITS(Real) - 1));
}

BUILTIN Real rootn(Real x, int n) {
  const Real y = 1 / (Real)n;
  Real root = finite_power(ABS(x), (Sum){y, FMA(-y, (Real)n, (Real)1) * y}, true);
  if (UNLIKELY(!is_ordinary(x) | (n == 0))) {
    root = power_of_size(root, x, y);
    root = (n & 1) ? WITH_SIGN(root, x) : (x < 0) | (n == 0) ? NAN : root;
  }
  return root;
}
