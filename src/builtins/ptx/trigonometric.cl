// Sines, cosines and arc tangents of floats. The polynomials are minimax fits.
#include "instructions.h"

// An angle as n pi + rest, with |rest| at most a little over pi / 2.
typedef struct {
  float rest;
  uint sign; // The lowest bit of n, in the place of a float's sign
} Reduced;

// The bits of 1 / pi, after a word of zeros.
static constant uint inverse_pi[] = {0,          0x517cc1b7, 0x27220a94, 0xfe13abe8,
                                     0xfa9a6ee0, 0x6db14acc, 0x9e21c820, 0xff28b1d5};

// Multiplies by the 96 bits of 1 / pi that matter for this exponent: those before them add only
// whole turns.
HELPER Reduced reduce_large(float x, bool quarter_on) {
  const uint mantissa = (as_uint(x) & 0x7fffff) | 0x800000;
  const uint first_bit = (as_uint(x) >> 23) - 150 + 31;
  ulong product = 0;
  uint words[3];
  for (int i = 2; i >= 0; --i) {
    constant uint* word = inverse_pi + first_bit / 32 + i;
    const uint window = upsample(word[0], word[1]) << first_bit % 32 >> 32;
    product = (ulong)mantissa * window + (product >> 32);
    words[i] = product;
  }
  // In units of 2^-63 pi
  const ulong angle = upsample(words[0], words[1]) + (quarter_on ? 1UL << 62 : 0);
  const float rest = (double)as_long(angle << 1) * (M_PI * 0x1p-64);
  return (Reduced){fma(x, 0.0f, rest), (angle + (1UL << 62)) >> 63 << 31};
}

// For x >= 0. With `quarter_on`, it is x + pi / 2 that is reduced.
HELPER Reduced reduce(float x, bool quarter_on) {
  if (UNLIKELY(x >= 0x1p15f))
    return reduce_large(x, quarter_on);
  const float rounded = quarter_on ? fma(x, M_1_PI_F, 0.5f) + ROUNDER : fma(x, M_1_PI_F, ROUNDER);
  const float turns = quarter_on ? rounded - ROUNDER - 0.5f : rounded - ROUNDER;
  float rest = fma(turns, -0x1.921fb6p1f, x);
  rest = fma(turns, 0x1.777a5cp-24f, rest);
  return (Reduced){fma(turns, 0x1.ee59dap-49f, rest), as_uint(rounded) << 31};
}

HELPER float sine(Reduced angle, uint sign) {
  const float r = angle.rest, z = r * r;
  float p = fma(0x1.5cefdp-19f, z, -0x1.9f61c6p-13f);
  p = fma(p, z, 0x1.110e88p-7f);
  p = fma(p, z, -0x1.55554ap-3f);
  // Rounding must not carry the result past 1.
  const float result = fma(p * z, r, r);
  return as_float(as_uint(fabs(result) > 1 ? copysign(1.0f, r) : result) ^ angle.sign ^ sign);
}

BUILTIN float sin(float x) {
  return sine(reduce(fabs(x), false), as_uint(x) & 0x80000000);
}

// The polynomial is good to an ulp only, and the cosine of 0 has to be exactly 1.
BUILTIN float cos(float x) {
  return fabs(x) < 0x1p-12f ? 1 : sine(reduce(fabs(x), true), 0);
}

BUILTIN float sincos(float x, private float* cosine) {
  *cosine = cos(x);
  return sin(x);
}

// For 0 <= t <= 1
HELPER float small_arc_tangent(float t) {
  const float z = t * t;
  float p = fma(0x1.7ec704p-9f, z, -0x1.0c262ap-6f);
  p = fma(p, z, 0x1.61f8bcp-5f);
  p = fma(p, z, -0x1.355464p-4f);
  p = fma(p, z, 0x1.b4dffep-4f);
  p = fma(p, z, -0x1.230ab2p-3f);
  p = fma(p, z, 0x1.9978eep-3f);
  p = fma(p, z, -0x1.5554dcp-2f);
  return fma(p * z, t, t);
}

BUILTIN float atan(float x) {
  const bool steep = fabs(x) > 1;
  const float angle = small_arc_tangent(steep ? card_reciprocal_normal(fabs(x)) : fabs(x));
  return copysign(steep ? M_PI_2_F - angle : angle, x);
}

BUILTIN float atan2(float y, float x) {
  const bool steep = fabs(y) > fabs(x);
  const float small = steep ? fabs(x) : fabs(y), large = steep ? fabs(y) : fabs(x);
  const float ratio = small == large ? (small == 0 ? 0 : 1) : card_divide(small, large);
  float angle = small_arc_tangent(ratio);
  angle = steep ? M_PI_2_F - angle : angle;
  return copysign(as_int(x) < 0 ? M_PI_F - angle : angle, y);
}
