// Roots, remainders and scaling.
#pragma once

#include "real.h"

BUILTIN Real cbrt(Real x) {
  // Away from the denormals, in which the last correction would be lost.
  const bool tiny = ABS(x) < POWER_OF_TWO(-30);
  const Real size = tiny ? ABS(x) * POWER_OF_TWO(120) : ABS(x);

  // A third of the bits is a third of the logarithm; the constant evens out the error.
  const int top = as_bits(size) >> (BITS(Real) - 32);
  const int guess = BY_TYPE(0x54a22000, 0x553ee400) - (int)(top * (1.0f / 3));
  Real inverse = as_real((Bits)guess << (BITS(Real) - 32));
#pragma unroll
  for (int step = 0; step < BY_TYPE(1, 2); ++step) {
    const Real error = 1 - size * inverse * (inverse * inverse);
    inverse += inverse * error * POLYNOMIAL(error, (Real)1 / 3, (Real)2 / 9, (Real)14 / 81);
  }
  Real root = size * (inverse * inverse);
  root += FMA(-root * root, root, size) * (inverse * inverse * ((Real)1 / 3));
  root = tiny ? root * POWER_OF_TWO(-40) : root;
  return (x == 0) | (size == INFINITY) ? x : WITH_SIGN(root, x);
}

BUILTIN Real hypot(Real x, Real y) {
  const Real squares = x * x + y * y;
  const bool tiny = squares < POWER_OF_TWO(BY_TYPE(-100, -900));
  if (UNLIKELY(tiny | !(squares < INFINITY))) {
    const int shift = BY_TYPE(100, 600);
    const Real scale = tiny ? POWER_OF_TWO(shift) : POWER_OF_TWO(-shift);
    const Real u = x * scale, v = y * scale;
    const Real length = sqrt(u * u + v * v) * (tiny ? POWER_OF_TWO(-shift) : POWER_OF_TWO(shift));
    return (ABS(x) == INFINITY) | (ABS(y) == INFINITY) ? INFINITY : length;
  }
  return sqrt(squares);
}

// Quotients below this are exact as integers.
#define SHORT_QUOTIENT POWER_OF_TWO(FRACTION_BITS - 1)

// The rounded quotient may be one too large.
HELPER Real short_remainder(Real x, Real y) {
  const Real remainder = FMA(-trunc(x / y), y, x);
  return remainder < 0 ? remainder + y : remainder;
}

BUILTIN Real fmod(Real x, Real y) {
  Real remainder = ABS(x);
  const Real divisor = ABS(y);
  if (UNLIKELY(!(remainder < divisor * SHORT_QUOTIENT) | (divisor == INFINITY))) {
    if (!((remainder < INFINITY) & (divisor > 0)))
      return NAN;
    if (divisor == INFINITY)
      return x;
    Real multiple = divisor;
    while (multiple * SHORT_QUOTIENT <= remainder)
      multiple *= SHORT_QUOTIENT;
    for (; multiple > divisor; multiple /= SHORT_QUOTIENT)
      remainder = short_remainder(remainder, multiple);
  }
  return WITH_SIGN(short_remainder(remainder, divisor), x);
}

// The remainder by 128 y has the same last seven bits of the quotient.
BUILTIN Real remquo(Real x, Real y, private int* quotient) {
  const Real divisor = ABS(y);
  const Real dividend = fmod(ABS(x), 128 * divisor);
  Real count = rint(dividend / divisor);
  Real remainder = count == 0 ? dividend : FMA(-count, divisor, dividend);
  // The quotient was rounded twice, which matters next to a tie.
  const Real other = remainder - WITH_SIGN(divisor, remainder);
  if (ABS(other) < ABS(remainder)) {
    count += WITH_SIGN((Real)1, remainder);
    remainder = other;
  }
  const int bits = count == count ? (int)count % 128 : 0;
  *quotient = (SignedBits)(as_bits(x) ^ as_bits(y)) < 0 ? -bits : bits;
  return flip_sign(remainder, as_bits(x) & SIGN_BIT);
}

BUILTIN Real remainder(Real x, Real y) {
  int quotient;
  return remquo(x, y, &quotient);
}

// Only the last product can round to anything but zero or infinity.
BUILTIN Real ldexp(Real x, int n) {
  n = max(min(n, 3 * (BIAS - 1)), -3 * (BIAS - 1));
  const int last = max(min(n, BIAS - 1), 1 - BIAS);
  const int first = (n - last) >> 1;
  return x * POWER_OF_TWO(first) * POWER_OF_TWO(n - last - first) * POWER_OF_TWO(last);
}

BUILTIN Real frexp(Real x, private int* exponent) {
  int shift = 0;
  if (UNLIKELY(!isnormal(x))) {
    x *= POWER_OF_TWO(60);
    shift = 60;
    *exponent = 0;
    if (!isnormal(x))
      return x;
  }
  const Bits field = as_bits(x) & as_bits((Real)INFINITY);
  *exponent = (int)(field >> FRACTION_BITS) - (BIAS - 1) - shift;
  return as_real(as_bits(x) ^ field ^ as_bits((Real)0.5f));
}
