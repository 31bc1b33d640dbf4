// Exponentials, logarithms and powers of floats. The polynomials are minimax fits.
#include "instructions.h"

// 2 to the power of x * (high + low). The product's integer part becomes a factor, so that only a
// small remainder is rounded. Where the factor runs out of exponents, the remainder takes over.
HELPER float exp2_of_product(float x, float high, float low) {
  const float bias = ROUNDER + 127;
  const float biased = fmin(fmax(x * high, -126.0f), 127.0f) + bias;
  const float remainder = fma(x, low, fma(x, high, bias - biased));
  return card_exp2_normal(remainder) * as_float(as_uint(biased) << 23);
}

BUILTIN float exp(float x) {
  return exp2_of_product(x, LOG2_E_HIGH, LOG2_E_LOW);
}

BUILTIN float exp10(float x) {
  return exp2_of_product(x, 0x1.a934fp1f, 0x1.2f346ep-24f);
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
  return is_positive_and_finite(x) ? result : card_log2(x);
}

BUILTIN float log(float x) {
  return logarithm(x, false);
}

BUILTIN float log2(float x) {
  return logarithm(x, true);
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
  return exp2_of_product(y, sum, low - (sum - high));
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
