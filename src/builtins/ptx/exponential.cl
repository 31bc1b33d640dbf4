// Exponentials, logarithms, powers and hyperbolic functions of floats. The polynomials are minimax
// fits.
#include "instructions.h"

// 2 to the power of x * (high + low), and halved if asked, for which x must not be negative. The
// product's integer part becomes a factor, so that only a small remainder is rounded. Where the
// factor runs out of exponents, from -126 to 127, the remainder takes over.
HELPER float exp2_of_product(float x, float high, float low, bool halved) {
  const float share = card_saturate(fma(x, high * (1.0f / 253), 126.0f / 253));
  const float biased = fma(share, 253.0f, ROUNDER + 1);
  const float remainder = fma(x, low, fma(x, high, ROUNDER + 127 - biased));
  return card_exp2_normal(remainder) * as_float((as_uint(biased) - halved) << 23);
}

BUILTIN float exp(float x) {
  return exp2_of_product(x, LOG2_E_HIGH, LOG2_E_LOW, false);
}

BUILTIN float exp10(float x) {
  return exp2_of_product(x, 0x1.a934fp1f, 0x1.2f346ep-24f, false);
}

typedef struct {
  float exponent;
  float excess; // The mantissa less 1
} Parts;

// Splits a positive, finite x so that its mantissa lies between `least` and twice that.
HELPER Parts split(float x, float least) {
  const bool denormal = x < FLT_MIN;
  const uint bits = as_uint(denormal ? x * 0x1p23f : x);
  const int exponent_bits = (bits - as_uint(least)) & 0xff800000;
  return (Parts){fma((float)exponent_bits, 0x1p-23f, denormal ? -23.0f : 0.0f),
                 as_float(bits - exponent_bits) - 1};
}

// (log(1 + f) - f) / f for |f| <= 1/3, to 2^-27 of the logarithm.
HELPER float log_correction(float f) {
  float p = fma(-0x1.07e5f4p-3f, f, 0x1.1e73ap-3f);
  p = fma(p, f, -0x1.f32078p-4f);
  p = fma(p, f, 0x1.1ed424p-3f);
  p = fma(p, f, -0x1.559d36p-3f);
  p = fma(p, f, 0x1.99d05ep-3f);
  p = fma(p, f, -0x1.fffef4p-3f);
  p = fma(p, f, 0x1.555506p-2f);
  return fma(p, f, -0.5f) * f;
}

HELPER bool is_positive_and_finite(float x) {
  return as_uint(x) - 1 < as_uint(FLT_MAX);
}

HELPER float logarithm(float x, bool binary) {
  const Parts parts = split(x, 2.0f / 3);
  const float natural = fma(log_correction(parts.excess), parts.excess, parts.excess);
  const float result =
      binary ? fma(natural, M_LOG2E_F, parts.exponent) : fma(parts.exponent, M_LN2_F, natural);
  // The card's own logarithm is right for zero, infinity, NaN and all that is negative.
  const float normal = x < FLT_MIN ? x * 0x1p23f : x;
  return as_uint(normal) - as_uint(FLT_MIN) < as_uint(INFINITY) - as_uint(FLT_MIN)
             ? result
             : card_log2_normal(normal);
}

BUILTIN float log(float x) {
  return logarithm(x, false);
}

BUILTIN float log2(float x) {
  return logarithm(x, true);
}

// The mantissa of 1 + x, less 1, comes from x itself, since the sum has been rounded.
BUILTIN float log1p(float x) {
  const float sum = 1 + x;
  const int exponent_bits = (as_uint(sum) - as_uint(2.0f / 3)) & 0xff800000;
  const float excess = as_float(as_uint(x) - exponent_bits) +
                       fma(0.25f, as_float(as_uint(4.0f) - exponent_bits), -1.0f);
  const float result =
      fma((float)exponent_bits, M_LN2_F * 0x1p-23f, fma(log_correction(excess), excess, excess));
  return is_positive_and_finite(sum) ? copysign(result, x) : card_log2_normal(sum);
}

BUILTIN float tanh(float x) {
  const float z = x * x, size = fabs(x);
  const float p = POLYNOMIAL(z, -0x1.555368p-2f, 0x1.10a72p-3f, -0x1.abb8fcp-5f, 0x1.ff9d04p-7f);
  const float far =
      fma(-2.0f, card_reciprocal_normal(card_exp2_normal(size * (2 * LOG2_E_HIGH)) + 1), 1.0f);
  return copysign(size >= 0.6f ? far : fma(p * z, size, size), x);
}

BUILTIN float cosh(float x) {
  const float rising = exp2_of_product(fabs(x), LOG2_E_HIGH, LOG2_E_LOW, true);
  return fma(0.25f, card_reciprocal_normal(rising), rising);
}

BUILTIN float sinh(float x) {
  const float z = x * x, size = fabs(x);
  const float rising = exp2_of_product(size, LOG2_E_HIGH, LOG2_E_LOW, true);
  const float p = POLYNOMIAL(z, SINH_TERMS);
  return copysign(
      size < 1 ? fma(p * z, size, size) : fma(-0.25f, card_reciprocal_normal(rising), rising), x);
}

// Beyond this a square could overflow, and the inverse hyperbolic functions are ln(2 x).
#define HUGE_ARGUMENT 0x1p60f

BUILTIN float asinh(float x) {
  const float size = fabs(x), squares = fma(x, x, 1.0f);
  const float share = size * card_reciprocal_normal(1 + card_sqrt_normal(squares));
  const bool is_huge = size > HUGE_ARGUMENT;
  return copysign(log1p(is_huge ? size : fma(size, share, size)) + (is_huge ? M_LN2_F : 0), x);
}

BUILTIN float acosh(float x) {
  const float excess = x - 1, root = card_sqrt_normal(fma(fabs(x), excess, excess));
  const bool is_huge = x > HUGE_ARGUMENT;
  return log1p(is_huge ? x : excess + root) + (is_huge ? M_LN2_F : 0);
}

BUILTIN float atanh(float x) {
  const float size = fabs(x);
  return size > 1 ? NAN : copysign(0.5f * log1p(2 * size * card_reciprocal_normal(1 - size)), x);
}

BUILTIN float erf(float x) {
  const float size = fabs(x);
  const float near_one = 1 - card_exp2_normal(POLYNOMIAL(fmin(size, 4.0f) - 1, ERF_TAIL_TERMS));
  return size >= 1 ? copysign(near_one, x) : x * POLYNOMIAL(x * x, ERF_TERMS);
}

// One step of Newton's method mends the card's estimate.
BUILTIN float cbrt(float x) {
  const float size = fabs(x), guess = card_exp2_normal(card_log2(size) * (1.0f / 3));
  const float error = fma(size, card_reciprocal_normal(guess * guess), -guess);
  return x + x == x ? x : copysign(fma(error, 1.0f / 3, guess), x);
}

// For a positive x, and finite x and y. The logarithm is 2 atanh(s) / ln 2 with s = f / (2 + f),
// kept as the sum of two floats, since y may multiply its error by 150.
HELPER float ordinary_power(float x, float y) {
  const Parts parts = split(x, M_SQRT1_2_F);
  const float f = parts.excess, inverse = card_reciprocal_normal(f + 2);
  const float s = f * inverse, s_low = fma(-s, f, fma(-2.0f, s, f)) * inverse, z = s * s;
  float p = fma(0x1.58910cp-2f, z, 0x1.a5d042p-2f);
  p = fma(p, z, 0x1.2776ep-1f);
  p = fma(p, z, 0x1.ec709ep-1f);

  const float slope = 2 * LOG2_E_HIGH;
  const float high = fma(s, slope, parts.exponent);
  float low = fma(s, slope, parts.exponent - high);
  low = fma(s_low, fma(z, slope, slope), low);
  low = fma(s, fma(p, z, 2 * LOG2_E_LOW), low);
  const float sum = high + low;
  return exp2_of_product(y, sum, low - (sum - high), false);
}

// For an x that is zero, infinite or a NaN, or a y that is not finite.
HELPER float limit_power(float x, float y) {
  return x == 1 || y == 0 ? 1 : card_exp2_normal(y * (x == 0 ? -INFINITY : x - 1));
}

BUILTIN float pow(float x, float y) {
  if (y == 2)
    return x * x;
  const float size = fabs(x);
  const float ordinary = ordinary_power(size, y);
  if (!UNLIKELY(!is_positive_and_finite(x) || !(fabs(y) < INFINITY)))
    return ordinary;
  const bool finite = size != 0 && size < INFINITY;
  const float magnitude = finite && fabs(y) < INFINITY ? ordinary : limit_power(size, y);
  const bool whole = y == trunc(y), odd = whole && y != 2 * trunc(0.5f * y);
  if (x < 0 && finite && !whole)
    return NAN;
  return odd ? copysign(magnitude, x) : magnitude;
}
