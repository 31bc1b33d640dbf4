// The half_ and native_ functions that need no code of their own.
#include "library.h"

#define SAME_AS(name, other)                                                                       \
  BUILTIN float name(float x) {                                                                    \
    return other(x);                                                                               \
  }
#define FORMS_OF(name) SAME_AS(native_##name, name) SAME_AS(half_##name, name)
FORMS_OF(exp)
FORMS_OF(exp10)
FORMS_OF(exp2)
FORMS_OF(log)
FORMS_OF(log10)
FORMS_OF(log2)
FORMS_OF(rsqrt)
FORMS_OF(sqrt)
FORMS_OF(tan)
SAME_AS(half_cos, cos)
SAME_AS(half_sin, sin)

BUILTIN float half_powr(float x, float y) {
  return powr(x, y);
}

BUILTIN float native_powr(float x, float y) {
  return y == 0 ? 1 : native_exp2(y * native_log2(x));
}
