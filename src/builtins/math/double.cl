// The much-used functions of double.
#include "double_terms.h"

#define IS_DOUBLE 1
#include "real.h"

#include "algebraic.h"
#include "error_function.h"
#include "exponential.h"
#include "inverse_hyperbolic.h"
#include "logarithm.h"
#include "power.h"
#include "trigonometric.h"
