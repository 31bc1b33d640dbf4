// Cases that libclc gets wrong.
#include "library.h"

#define KEEP_SIGN(T, name)                                                                         \
  BUILTIN T __libclc_##name(T x);                                                                  \
  BUILTIN T name(T x) {                                                                            \
    return copysign(__libclc_##name(x), x);                                                        \
  }
KEEP_SIGN(double, asin)
KEEP_SIGN(double, asinpi)
KEEP_SIGN(double, atanpi)
