// libclc's tgamma is the exponential of lgamma, which misses the bound by far. Its lgamma
// has so many branches that it keeps a kernel from being vectorised.
//
// These are compiled apart from the logarithm, so that on a card they call the card's.
#pragma once

#include "real.h"

#define SMALL_GAMMA_LIMIT 10

// The product of t + direction * step, for those steps from `first` to `last` that are taken.
HELPER Real product_of_steps(Real t, Real direction, Real taken, int first, int last) {
  Real product = 1;
#pragma unroll
  for (int step = first; step <= last; ++step)
    product *= step <= taken ? direction * step + t : 1;
  return product;
}

// Steps of one lead from x to the interval of the polynomial, and every factor on the way is exact.
HELPER Real small_gamma(Real x) {
  const Real whole = rint(x), t = x - whole;
  const bool is_above = whole > 0;
  const Real direction = is_above ? 1 : -1, steps = is_above ? whole - 1 : -whole;
  Real product = (is_above ? 1 : whole == 0 ? x : t) * product_of_steps(t, direction, steps, 1, 2);
  if (UNLIKELY(steps > 2))
    product *= product_of_steps(t, direction, steps, 3, SMALL_GAMMA_LIMIT);
  const Real reciprocal = POLYNOMIAL(t, GAMMA_TERMS);
  return (is_above ? product : 1) / (is_above ? reciprocal : product * reciprocal);
}

#if IS_DOUBLE
// Stirling's series, reflected for a negative x. The power is used twice, so that it never
// overflows.
HELPER double large_gamma(double x) {
  const double size = limit(ABS(x), 0, 200);
  const double root = powr(size, size / 2 - 0.25);
  const double rest = root * exp(-size) * POLYNOMIAL(1 / size, STIRLING_TERMS);
  return x > 0 ? rest * root : M_PI / (sinpi(x) * size * rest) / root;
}
#else
HELPER float large_gamma(float x) {
  return tgamma((double)x);
}
#endif

BUILTIN Real tgamma(Real x) {
  const Real result = UNLIKELY(!(ABS(x) < SMALL_GAMMA_LIMIT)) ? large_gamma(x) : small_gamma(x);
  return x < 0 && x == rint(x) ? NAN : result;
}

BUILTIN Real __libclc_lgamma_r(Real x, private int* sign);

// Below Stirling's range, steps of one lead to 2 + t, and their factors share one logarithm.
BUILTIN Real lgamma_r(Real x, private int* sign) {
  if (UNLIKELY(!(x > 0 && x < INFINITY)))
    return __libclc_lgamma_r(x, sign);
  *sign = 1;
  const Real whole = rint(x), t = x - whole;
  const bool is_large = x >= 7.5f;
  Real product = whole == 0 ? x * (1 + x) : whole == 1 ? x : 1;
  product *= product_of_steps(x, -1, whole - 2, 1, 5);
  const Real logarithm = log(is_large ? x : product);
  const Real inverse = BY_TYPE(native_recip(x), 1 / x);
  const Real tail =
      inverse * POLYNOMIAL(inverse * inverse, LOG_STIRLING_TERMS) + LOG_STIRLING_CONSTANT;
  const Real large = (x - 0.5f) * (logarithm - 1) + tail;
  const Real small = t * POLYNOMIAL(t, LOG_GAMMA_TERMS) + (whole < 2 ? -logarithm : logarithm);
  return is_large ? large : small;
}

BUILTIN Real lgamma(Real x) {
  int sign;
  return lgamma_r(x, &sign);
}
