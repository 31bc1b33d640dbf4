// The trigonometric functions of floats, and their inverses. The polynomials are minimax fits.
#include "instructions.h"

// An angle as n pi + rest, with |rest| at most a little over pi / 2.
typedef struct {
  float rest;
  uint sign; // The lowest bit of n, in the place of a float's sign
} Reduced;

// The bits of 1 / pi, after a word of zeros.
static constant uint inverse_pi[] = {0,          0x517cc1b7, 0x27220a94, 0xfe13abe8,
                                     0xfa9a6ee0, 0x6db14acc, 0x9e21c820, 0xff28b1d5};

// Up to here, three floats of pi are enough.
#define LARGE_ANGLE 0x1p15f

// In units of 2^-63 pi. It multiplies by the 96 bits of 1 / pi that matter for this exponent: those
// before them add only whole turns.
HELPER ulong large_angle(float x) {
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
  return upsample(words[0], words[1]);
}

// For x >= 0. With `quarter_on`, it is x + pi / 2 that is reduced. If x is not finite, the rest is
// a NaN and the sign has the bits of one.
HELPER Reduced reduce(float x, bool quarter_on) {
  if (UNLIKELY(!(x < LARGE_ANGLE))) {
    const ulong angle = large_angle(x) + (quarter_on ? 1UL << 62 : 0);
    const float rest = (double)as_long(angle << 1) * (M_PI * 0x1p-64);
    return (Reduced){fma(x, 0.0f, rest), (angle + (1UL << 62)) >> 63 << 31 | as_uint(x * 0)};
  }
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
  const float size = card_saturate(fma(p * z, fabs(r), fabs(r)));
  return as_float(as_uint(size) ^ (as_uint(r) & SIGN_BIT) ^ angle.sign ^ sign);
}

BUILTIN float sin(float x) {
  return sine(reduce(fabs(x), false), as_uint(x) & 0x80000000);
}

// The polynomial is good to an ulp only, and the cosine of 0 has to be exactly 1.
BUILTIN float cos(float x) {
  return fabs(x) < 0x1p-12f ? 1 : sine(reduce(fabs(x), true), 0);
}

// An angle as n pi / 2 + rest, with |rest| at most a little over pi / 4.
typedef struct {
  float rest;
  uint n; // Only its two lowest bits count
} Quadrant;

// For x >= 0.
HELPER Quadrant find_quadrant(float x) {
  if (UNLIKELY(x >= LARGE_ANGLE)) {
    const ulong angle = large_angle(x);
    const float rest = (double)as_long(angle << 2) * (M_PI * 0x1p-65);
    return (Quadrant){fma(x, 0.0f, rest), (angle + (1UL << 61)) >> 62};
  }
  const float rounded = fma(x, M_2_PI_F, ROUNDER), turns = rounded - ROUNDER;
  const float rest = fma(turns, -PI_2 / 2, fma(turns, -PI_1 / 2, x));
  return (Quadrant){fma(turns, -PI_3 / 2, rest), as_uint(rounded)};
}

BUILTIN float sincos(float x, private float* cosine) {
  const Quadrant angle = find_quadrant(fabs(x));
  const float r = angle.rest, z = r * r;
  const float odd = fma(POLYNOMIAL(z, -0x1.555544p-3f, 0x1.1106c6p-7f, -0x1.991bf4p-13f) * z, r, r);
  const float even = POLYNOMIAL(z, 1, -0.5f, 0x1.55554ap-5f, -0x1.6c0c26p-10f, 0x1.99e70ap-16f);
  const bool is_turned = angle.n & 1;
  *cosine = flip_sign(is_turned ? odd : even, (angle.n + 1) << 30 & SIGN_BIT);
  return flip_sign(is_turned ? even : odd, (angle.n << 30 ^ as_uint(x)) & SIGN_BIT);
}

BUILTIN float tan(float x) {
  const Quadrant angle = find_quadrant(fabs(x));
  const float r = angle.rest, tangent = fma(POLYNOMIAL(r * r, TAN_TERMS) * (r * r), r, r);
  return flip_sign(angle.n & 1 ? card_reciprocal_normal(-tangent) : tangent, as_uint(x) & SIGN_BIT);
}

#define STEEP_SINE 0.57f

// For a size up to STEEP_SINE its arc sine, and beyond that half its arc cosine.
HELPER float arc_of(float size) {
  const float square = fma(-0.5f, size, 0.5f), inverse = card_rsqrt_normal(square + 0x1p-100f);
  const float guess = square * inverse,
              root = fma(fma(-guess, guess, square), 0.5f * inverse, guess);
  const float s = size > STEEP_SINE ? root : size, z = s * s;
  return fma(
      POLYNOMIAL(z, 0x1.55577ap-3f, 0x1.328094p-4f, 0x1.80542p-5f, 0x1.1fd24cp-6f, 0x1.ae666p-5f) *
          z,
      s, s);
}

BUILTIN float asin(float x) {
  const float arc = arc_of(fabs(x));
  return copysign(fabs(x) > STEEP_SINE ? fma(-2.0f, arc, M_PI_2_F) : arc, x);
}

BUILTIN float acos(float x) {
  const float arc = copysign(arc_of(fabs(x)), x);
  return fabs(x) > STEEP_SINE ? fma(2.0f, arc, x < 0 ? M_PI_F : 0) : M_PI_2_F - arc;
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
