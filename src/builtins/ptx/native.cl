// The functions that are one instruction of the card's, or nearly.
#include "instructions.h"

#define DEFINE(name, value)                                                                        \
  BUILTIN float name(float x) {                                                                    \
    return value;                                                                                  \
  }
DEFINE(exp2, card_exp2(x))
DEFINE(rsqrt, card_rsqrt(x))
DEFINE(round, trunc(card_add_towards_zero(x, copysign(0.5f, x))))
DEFINE(half_sqrt, card_sqrt(x))
DEFINE(half_recip, card_divide(1, x))
DEFINE(native_cos, card_cos(x))
DEFINE(native_exp, card_exp2(M_LOG2E_F* x))
DEFINE(native_exp10, card_exp2(0x1.a934fp1f * x))
DEFINE(native_log, M_LN2_F* card_log2(x))
DEFINE(native_log10, 0x1.344136p-2f * card_log2(x))
DEFINE(native_log2, card_log2(x))
DEFINE(native_recip, card_quick_divide(1, x))
DEFINE(native_sin, card_sin(x))
DEFINE(native_sqrt, card_sqrt(x))
DEFINE(native_tan, card_quick_divide(card_sin(x), card_cos(x)))

BUILTIN double rsqrt(double x) {
  return card_rsqrt_double(x);
}

BUILTIN float native_divide(float x, float y) {
  return card_quick_divide(x, y);
}

BUILTIN float half_divide(float x, float y) {
  return card_divide(x, y);
}

BUILTIN float min(float x, float y) {
  return fmin(x, y);
}

BUILTIN float max(float x, float y) {
  return fmax(x, y);
}

BUILTIN half fma(half a, half b, half c) {
  return __builtin_elementwise_fma(a, b, c);
}
