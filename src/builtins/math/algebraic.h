// Roots and remainders.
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
