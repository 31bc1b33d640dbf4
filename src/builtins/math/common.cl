// min, max and clamp. The first two are undefined for a NaN, so each is one comparison.
#include "library.h"

#define COMMON_FUNCTIONS(T)                                                                        \
  BUILTIN T min(T x, T y) {                                                                        \
    return y < x ? y : x;                                                                          \
  }                                                                                                \
  BUILTIN T max(T x, T y) {                                                                        \
    return x < y ? y : x;                                                                          \
  }                                                                                                \
  BUILTIN T clamp(T x, T low, T high) {                                                            \
    return fmin(fmax(x, low), high);                                                               \
  }
FOR_FLOATS(COMMON_FUNCTIONS)
