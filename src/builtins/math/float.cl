// The much-used functions of float.
#include "float_terms.h"

#define IS_DOUBLE 0
#include "real.h"

#include "algebraic.h"
#include "error_function.h"
#include "exponential.h"
#include "logarithm.h"
#include "power.h"
#include "trigonometric.h"

// Far above SMALL_ANGLE the remainder means nothing, but the result stays between -1 and 1.
HELPER float quick_sine(float x, int half_steps, uint sign) {
  Reduced angle = reduce_small(ABS(x), half_turn, half_steps);
  angle.remainder = limit(angle.remainder, -2, 2);
  return sine_of(angle, sign);
}

BUILTIN float native_sin(float x) {
  return quick_sine(x, 0, as_uint(x) & SIGN_BIT);
}

BUILTIN float native_cos(float x) {
  return quick_sine(x, 1, 0);
}
