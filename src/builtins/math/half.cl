// The functions of cl_khr_fp16. Most are those of float, rounded.
#include "library.h"

#define UNARY(name)                                                                                \
  BUILTIN half name(half x) {                                                                      \
    return name((float)x);                                                                         \
  }
#define BINARY(name)                                                                               \
  BUILTIN half name(half x, half y) {                                                              \
    return name((float)x, (float)y);                                                               \
  }
#define TERNARY(name)                                                                              \
  BUILTIN half name(half x, half y, half z) {                                                      \
    return name((float)x, (float)y, (float)z);                                                     \
  }
#define WITH_INTEGER(name)                                                                         \
  BUILTIN half name(half x, int n) {                                                               \
    return name((float)x, n);                                                                      \
  }
#define WITH_SECOND_INTEGER(name)                                                                  \
  BUILTIN half name(half x, private int* n) {                                                      \
    return name((float)x, n);                                                                      \
  }
#define WITH_SECOND_HALF(name)                                                                     \
  BUILTIN half name(half x, private half* second) {                                                \
    float wide;                                                                                    \
    const float first = name((float)x, &wide);                                                     \
    *second = wide;                                                                                \
    return first;                                                                                  \
  }
#define TEST(name)                                                                                 \
  BUILTIN int name(half x) {                                                                       \
    return name((float)x);                                                                         \
  }
#define COMPARISON(name)                                                                           \
  BUILTIN int name(half x, half y) {                                                               \
    return name((float)x, (float)y);                                                               \
  }

UNARY(acos)
UNARY(acosh)
UNARY(acospi)
UNARY(asin)
UNARY(asinh)
UNARY(asinpi)
UNARY(atan)
UNARY(atanh)
UNARY(atanpi)
UNARY(cbrt)
UNARY(cos)
UNARY(cosh)
UNARY(cospi)
UNARY(degrees)
UNARY(erf)
UNARY(erfc)
UNARY(exp)
UNARY(exp10)
UNARY(exp2)
UNARY(expm1)
UNARY(lgamma)
UNARY(log)
UNARY(log10)
UNARY(log1p)
UNARY(log2)
UNARY(logb)
UNARY(radians)
UNARY(rsqrt)
UNARY(sign)
UNARY(sin)
UNARY(sinh)
UNARY(sinpi)
UNARY(tan)
UNARY(tanh)
UNARY(tanpi)
UNARY(tgamma)
BINARY(atan2)
BINARY(atan2pi)
BINARY(fdim)
BINARY(fmod)
BINARY(hypot)
BINARY(maxmag)
BINARY(minmag)
BINARY(pow)
BINARY(powr)
BINARY(remainder)
BINARY(step)
TERNARY(mix)
TERNARY(smoothstep)
WITH_INTEGER(ldexp)
WITH_INTEGER(pown)
WITH_INTEGER(rootn)
WITH_SECOND_INTEGER(frexp)
WITH_SECOND_INTEGER(lgamma_r)
WITH_SECOND_HALF(modf)
WITH_SECOND_HALF(sincos)
TEST(ilogb)
TEST(isfinite)
TEST(isinf)
TEST(isnan)
COMPARISON(isequal)
COMPARISON(isgreater)
COMPARISON(isgreaterequal)
COMPARISON(isless)
COMPARISON(islessequal)
COMPARISON(islessgreater)
COMPARISON(isnotequal)
COMPARISON(isordered)
COMPARISON(isunordered)

// In float, the sum would be rounded twice.
BUILTIN half fma(half a, half b, half c) {
  return convert_half((double)a * (double)b + (double)c);
}

BUILTIN half fract(half x, private half* whole) {
  float wide;
  const float fraction = fract((float)x, &wide);
  *whole = wide;
  return fraction > 0x1.ffcp-1f ? 0x1.ffcp-1f : fraction;
}

BUILTIN half remquo(half x, half y, private int* quotient) {
  return remquo((float)x, (float)y, quotient);
}

BUILTIN half nan(ushort code) {
  return as_half((ushort)(code | 0x7e00));
}

BUILTIN half nextafter(half x, half y) {
  if (x != x || y != y)
    return x + y;
  if (x == y)
    return y;
  if (x == 0)
    return copysign(as_half((short)1), y);
  return as_half((short)(as_short(x) + ((x < y) == (x > 0) ? 1 : -1)));
}

BUILTIN int isnormal(half x) {
  return fabs(x) >= HALF_MIN && fabs(x) <= HALF_MAX;
}

BUILTIN int signbit(half x) {
  return as_short(x) < 0;
}

BUILTIN half bitselect(half a, half b, half c) {
  return as_half(bitselect(as_short(a), as_short(b), as_short(c)));
}

BUILTIN half select(half a, half b, short c) {
  return c ? b : a;
}

BUILTIN half select(half a, half b, ushort c) {
  return c ? b : a;
}
