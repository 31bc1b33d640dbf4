#pragma once

#include "real.h"

// A step is a turn divided by two to this power.
enum Step { half_turn = 1, quarter_turn = 2 };

// An angle as a whole number of steps and a remainder of at most half a step.
typedef struct {
  Real remainder;
  Bits odd; // SIGN_BIT if the number of steps is odd
} Reduced;

#define SMALL_ANGLE BY_TYPE(0x1p16f, 0x1p30)

// Reduces x + half_steps * step / 2, for an x from zero to SMALL_ANGLE.
HELPER Reduced reduce_small(Real x, enum Step step, int half_steps) {
  const Real share = step == half_turn ? 1 : 0.5f;
  const Real per_step = BY_TYPE(M_1_PI_F, M_1_PI) / share;
  const Real rounded = half_steps == 0 ? x * per_step + ROUNDER : (x * per_step + 0.5f) + ROUNDER;
  const Real n = half_steps == 0 ? rounded - ROUNDER : (rounded - ROUNDER) - 0.5f;
  x = FMA(n, -PI_1 * share, x);
  x = FMA(n, -PI_2 * share, x);
  return (Reduced){FMA(n, -PI_3 * share, x), as_bits(rounded) << (BITS(Real) - 1)};
}

// 1 / (2 pi), from 64 bits before the point.
static constant ulong turns_per_radian[] = {
    0x0000000000000000, 0x28be60db9391054a, 0x7f09d5f47d4d3770,
    0x36d8a5664f10e410,
#if IS_DOUBLE
    0x7f9458eaf7aef158, 0x6dc91b8e909374b8, 0x01924bba82746487,
    0x3f877ac72c4a69cf, 0xba208d7d4baed121, 0x3a671c09ad17df90,
    0x4e64758e60d4ce7d, 0x272117e2ef7e4a0e, 0xc7fe25fff7816603,
    0xfbcbc462d6829b47, 0xdb4d9fb3c9f2c26d, 0xd3d18fd9a797fa8b,
    0x5d49eeb1faf97c5e, 0xcf41ce7de294a4ba, 0x9afed7ec47e35742,
    0x1580cc11bf1edaea
#else
    0x7f9458eaf7aef158
#endif
};

// Word `index` of the fraction of 2^exponent / (2 pi).
HELPER ulong turn_bits(int exponent, uint index) {
  const uint position = exponent + 64;
  const constant ulong* words = turns_per_radian + position / 64 + index;
  return words[0] << position % 64 | words[1] >> 1 >> (63 - position % 64);
}

// Whole turns do not matter, so the significand is multiplied by only the fraction of the turns in
// its power of two, in integers that wrap around (Payne and Hanek's method).
HELPER Reduced reduce_large(Real x, enum Step step, int half_steps) {
  const int exponent = (int)(as_bits(x) >> FRACTION_BITS) - BIAS - FRACTION_BITS;
  const ulong significand = (as_bits(x) & ~(~(Bits)0 << FRACTION_BITS)) | (Bits)1 << FRACTION_BITS;
  const ulong half_step = 1UL << (63 - step);
  ulong turn = significand * turn_bits(exponent, 0) + half_steps * half_step;
#if IS_DOUBLE
  const ulong middle = significand * turn_bits(exponent, 1);
  const ulong finer = middle + mul_hi(significand, turn_bits(exponent, 2));
  turn += mul_hi(significand, turn_bits(exponent, 1)) + (finer < middle);
  // The size of the remainder, in 128 bits of a step, goes into two doubles.
  const ulong negative = (long)(turn << step) >> 63;
  const ulong high = (turn << step | finer >> (64 - step)) ^ negative;
  const ulong low = finer << step ^ negative;
  const double head = (long)(high >> 11);
  const double tail = (long)((high << 53 | low >> 11) >> 1) * 0x1p-63;
  const double size = FMA(head, PI_1, FMA(head, PI_2, tail * PI_1)) * POWER_OF_TWO(-52 - step);
  const Real remainder = flip_sign(size, negative & SIGN_BIT);
#else
  turn += significand * (turn_bits(exponent, 1) >> 32) >> 32;
  const ulong part = turn << step;
  const double steps = (int)(part >> 32) * 0x1p-32 + (int)((uint)part >> 1) * 0x1p-63;
  const Real remainder = steps * (2 * M_PI / (1 << step));
#endif
  const Bits odd = (Bits)((turn + half_step) >> (64 - step)) << (BITS(Real) - 1);
  return (Reduced){x == INFINITY ? NAN : remainder, odd};
}

HELPER Reduced reduce(Real x, enum Step step, int half_steps) {
  Reduced angle = reduce_small(x, step, half_steps);
  if (UNLIKELY(x > SMALL_ANGLE))
    angle = reduce_large(x, step, half_steps);
  return angle;
}

HELPER Real sine_of(Reduced angle, Bits sign) {
  const Real r = angle.remainder;
  return flip_sign(r * (r * r) * POLYNOMIAL(r * r, SIN_TERMS) + r, angle.odd ^ sign);
}

BUILTIN Real sin(Real x) {
  return sine_of(reduce(ABS(x), half_turn, 0), as_bits(x) & SIGN_BIT);
}

BUILTIN Real cos(Real x) {
  return sine_of(reduce(ABS(x), half_turn, 1), 0);
}

BUILTIN Real sincos(Real x, private Real* cosine) {
  *cosine = cos(x);
  return sin(x);
}

HELPER Real small_tan(Real r) {
  return r * (r * r) * POLYNOMIAL(r * r, TAN_TERMS) + r;
}

BUILTIN Real tan(Real x) {
  const Reduced angle = reduce(ABS(x), quarter_turn, 0);
  const Real tangent = small_tan(angle.remainder);
  const Real turned = -1 / tangent;
  return flip_sign(angle.odd ? turned : tangent, as_bits(x) & SIGN_BIT);
}

// The remainder is in half turns, and exact.
HELPER Reduced reduce_half_turns(Real x) {
  const Real whole = rint(x);
  return (Reduced){x - whole, 2 * trunc(whole / 2) == whole ? 0 : SIGN_BIT};
}

HELPER Real times_pi(Real x) {
  return x * PI_1 + x * PI_2;
}

BUILTIN Real sinpi(Real x) {
  const Reduced angle = reduce_half_turns(x);
  const Real sine = sine_of((Reduced){times_pi(angle.remainder), angle.odd}, 0);
  return angle.remainder == 0 ? WITH_SIGN((Real)0, x) : sine;
}

BUILTIN Real cospi(Real x) {
  const Reduced angle = reduce_half_turns(x);
  const Real complement = 0.5f - ABS(angle.remainder);
  const Real cosine = sine_of((Reduced){times_pi(complement), angle.odd}, 0);
  return complement == 0 ? 0 : complement == 0.5f ? flip_sign(1, angle.odd) : cosine;
}

BUILTIN Real tanpi(Real x) {
  const Reduced angle = reduce_half_turns(x);
  const Real size = ABS(angle.remainder);
  const Real tangent = small_tan(times_pi(size > 0.25f ? 0.5f - size : size));
  const Real turned = 1 / tangent;
  return WITH_SIGN(size > 0.25f ? turned : tangent,
                   size == 0 ? flip_sign(x, angle.odd) : angle.remainder);
}

// For t from 0 to 1.
HELPER Real small_atan(Real t) {
  return t * (t * t) * POLYNOMIAL(t * t, ATAN_TERMS) + t;
}

BUILTIN Real atan(Real x) {
  const Real size = ABS(x);
  const Real inverse = 1 / size;
  const Real angle = small_atan(size > 1 ? inverse : size);
  return WITH_SIGN(size > 1 ? PI_1 / 2 - (angle - PI_2 / 2) : angle, x);
}

BUILTIN Real atan2(Real y, Real x) {
  const bool steep = ABS(y) > ABS(x);
  const Real smaller = steep ? ABS(x) : ABS(y);
  const Real larger = steep ? ABS(y) : ABS(x);
  const Real quotient = smaller / larger;
  // Two zeros or two infinities have no quotient.
  Real angle = small_atan(smaller != larger ? quotient : larger == 0 ? 0 : 1);
  angle = steep ? PI_1 / 2 - (angle - PI_2 / 2) : angle;
  return WITH_SIGN((SignedBits)as_bits(x) < 0 ? PI_1 - angle : angle, y);
}
