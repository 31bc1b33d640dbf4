// libclc's tgamma is the exponential of lgamma, which misses the bound by far. Its lgamma
// has so many branches that it keeps a kernel from being vectorised.
#include "double_terms.h"

#define IS_DOUBLE 1
#include "real.h"

// Steps of one lead from x to the interval of the polynomial, and every factor on the way is exact.
HELPER double small_gamma(double x) {
  const double t = x - rint(x);
  const double reciprocal = POLYNOMIAL(t, GAMMA_TERMS);
  double product = 1;
  if (x > t) {
    for (double factor = x - 1; factor > t + 0.5; --factor)
      product *= factor;
    return product / reciprocal;
  }
  for (double factor = x; factor < t + 0.5; ++factor)
    product *= factor;
  return 1 / (product * reciprocal);
}

// Stirling's series, reflected for a negative x. The power is used twice, so that it never
// overflows.
HELPER double large_gamma(double x) {
  const double size = limit(ABS(x), 0, 200);
  const double root = powr(size, size / 2 - 0.25);
  const double rest = root * exp(-size) * POLYNOMIAL(1 / size, STIRLING_TERMS);
  return x > 0 ? rest * root : M_PI / (sinpi(x) * size * rest) / root;
}

BUILTIN double tgamma(double x) {
  if (x < 0 && x == rint(x))
    return NAN;
  return ABS(x) < 10 ? small_gamma(x) : large_gamma(x);
}

BUILTIN float tgamma(float x) {
  return tgamma((double)x);
}

BUILTIN double __libclc_lgamma(double x);

// Below Stirling's range, steps of one lead to 2 + t, and their factors share one logarithm.
BUILTIN double lgamma(double x) {
  if (UNLIKELY(!(x > 0 && x < INFINITY)))
    return __libclc_lgamma(x);
  const double whole = rint(x), t = x - whole;
  const bool is_large = x >= 7.5;
  double product = whole == 0 ? x * (1 + x) : whole == 1 ? x : 1;
#pragma unroll
  for (int step = 1; step <= 5; ++step)
    product *= whole >= step + 2 ? x - step : 1;
  const double logarithm = log(is_large ? x : product), inverse = 1 / x;
  const double tail =
      inverse * POLYNOMIAL(inverse * inverse, LOG_STIRLING_TERMS) + LOG_STIRLING_CONSTANT;
  const double large = (x - 0.5) * (logarithm - 1) + tail;
  const double small = t * POLYNOMIAL(t, LOG_GAMMA_TERMS) + (whole < 2 ? -logarithm : logarithm);
  return is_large ? large : small;
}
