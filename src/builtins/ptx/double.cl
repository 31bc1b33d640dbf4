// A card does comparisons and products of doubles slowly, and a branch that no lane takes quickly.
#include "math/double_terms.h"

#define IS_DOUBLE 1
#include "math/shifted_exp.h"

BUILTIN double exp(double x) {
  // Upper words, read as floats, have the order of their doubles.
  if (UNLIKELY(!(ABS(as_float2(x).hi) < as_float2(708.0).hi)))
    return shifted_exp(x, 0);
  const double rounded = x * LOG2E_1 + ROUNDER;
  uint2 words = as_uint2(POLYNOMIAL(less_ln2_multiple(x, rounded), 1, 1, EXP_TERMS));
  words.hi += as_uint2(rounded).lo << (FRACTION_BITS - 32);
  return as_double(words);
}
