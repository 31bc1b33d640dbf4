// The core of the exponential functions. It splits a result into 2^n and a factor near one.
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

// (e^x - 1) * 2^shift, for an x at which 2^(n + shift) is a normal number.
HELPER Real shifted_expm1(Real x, int shift) {
  const Real rounded = x * LOG2E_1 + ROUNDER;
  const Real r = less_ln2_multiple(x, rounded);
  const Real power = as_real((as_bits(rounded) << FRACTION_BITS) + as_bits(POWER_OF_TWO(shift)));
  const Real fraction = r * r * POLYNOMIAL(r, EXP_TERMS) + r;
  return power * fraction + (power - POWER_OF_TWO(shift));
}
