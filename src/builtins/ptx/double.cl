// A card does comparisons and products of doubles slowly, and a branch that no lane takes quickly.
#include "math/double_terms.h"

#define IS_DOUBLE 1
#include "math/shifted_exp.h"

// Upper words, read as floats, have the order of their doubles.
HELPER bool is_smaller(double x, double bound) {
  return ABS(as_float2(x).hi) < as_float2(bound).hi;
}

BUILTIN double exp(double x) {
  if (UNLIKELY(!is_smaller(x, 708)))
    return shifted_exp(x, 0);
  const double rounded = x * LOG2E_1 + ROUNDER;
  uint2 words = as_uint2(POLYNOMIAL(less_ln2_multiple(x, rounded), 1, 1, EXP_TERMS));
  words.hi += as_uint2(rounded).lo << (FRACTION_BITS - 32);
  return as_double(words);
}

BUILTIN double sinh(double x) {
  if (is_smaller(x, 1))
    return WITH_SIGN(x * (x * x) * POLYNOMIAL(x * x, SINH_TERMS) + x, x);
  const double rising = UNLIKELY(!is_smaller(x, 708)) ? shifted_exp(ABS(x), -1) : exp(ABS(x)) / 2;
  return WITH_SIGN(rising - 0.25 * (1 / rising), x);
}
