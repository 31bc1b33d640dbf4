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

// The half_ forms need only arguments up to 2^16, which the short reduction serves.
BUILTIN float half_sin(float x) {
  return sine_of(reduce_small(fabs(x), half_turn, 0), as_uint(x) & SIGN_BIT);
}

BUILTIN float half_cos(float x) {
  return sine_of(reduce_small(fabs(x), half_turn, 1), 0);
}
