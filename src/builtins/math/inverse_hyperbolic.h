// Each is log1p of an argument that is computed without cancellation.
#pragma once

#include "logarithm.h"

// Beyond this a square could overflow, and the result is ln(2 x).
#define HUGE_ARGUMENT POWER_OF_TWO(60)

BUILTIN Real asinh(Real x) {
  const Real size = ABS(x);
  const Real share = size / (1 + sqrt(FMA(x, x, (Real)1)));
  const bool is_huge = size > HUGE_ARGUMENT;
  return WITH_SIGN(log1p(is_huge ? size : FMA(size, share, size)) + (is_huge ? LN2_1 + LN2_2 : 0),
                   x);
}

BUILTIN Real acosh(Real x) {
  const Real excess = x - 1, root = sqrt(FMA(ABS(x), excess, excess));
  const bool is_huge = x > HUGE_ARGUMENT;
  return log1p(is_huge ? x : excess + root) + (is_huge ? LN2_1 + LN2_2 : 0);
}

BUILTIN Real atanh(Real x) {
  const Real size = ABS(x);
  return WITH_SIGN(log1p(2 * size / (1 - size)) / 2, x);
}
