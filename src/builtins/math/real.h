// The type `Real`, float or double, in which the functions of this folder are written once.
//
// Many work-items run them in one vector, so they use no tables, choose by selection, and keep what
// is rare behind one unlikely branch. They call fma where they need an exact product; other
// products may or may not be fused.
#pragma once

#include "library.h"

#if IS_DOUBLE
typedef double Real;
typedef ulong Bits;
typedef long SignedBits;
#define as_real as_double
#define as_bits as_ulong
#define BY_TYPE(for_float, for_double) (for_double)
#else
typedef float Real;
typedef uint Bits;
typedef int SignedBits;
#define as_real as_float
#define as_bits as_uint
#define BY_TYPE(for_float, for_double) (for_float)
#endif

#define FRACTION_BITS BY_TYPE(23, 52)
#define BIAS BY_TYPE(127, 1023)
#define SIGN_BIT ((Bits)1 << (BITS(Real) - 1))
#define SMALLEST_NORMAL BY_TYPE(FLT_MIN, DBL_MIN)
#define POWER_OF_TWO(n) as_real((Bits)(BIAS + (n)) << FRACTION_BITS)

// Adding this rounds a number to an integer, which is then in the low bits of the sum.
#define ROUNDER BY_TYPE(0x1.8p23f, 0x1.8p52)

#define FMA __builtin_elementwise_fma
#define ABS __builtin_elementwise_abs
#define WITH_SIGN __builtin_elementwise_copysign

HELPER Real horner(Real x, const private Real* terms, int count) {
  Real sum = terms[count - 1];
#pragma unroll
  for (int i = count - 2; i >= 0; --i)
    sum = sum * x + terms[i];
  return sum;
}

#define POLYNOMIAL(x, ...)                                                                         \
  ({                                                                                               \
    const Real terms[] = {__VA_ARGS__};                                                            \
    horner(x, terms, sizeof terms / sizeof(Real));                                                 \
  })

// A NaN passes through.
HELPER Real limit(Real x, Real low, Real high) {
  x = low > x ? low : x;
  return high < x ? high : x;
}

// `sign` is zero or SIGN_BIT.
HELPER Real flip_sign(Real x, Bits sign) {
  return as_real(as_bits(x) ^ sign);
}
