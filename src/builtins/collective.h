// What the functions of sub-groups and of work-groups share.
#pragma once

#include "library.h"

#define LANE __weft_sub_group_local_id()
#define LANES __weft_max_sub_group_size()

// Each operation has a way to combine two values, and an identity for each type.
#define COMBINE_add(a, b) (a + b)
#define COMBINE_mul(a, b) (a * b)
#define COMBINE_min(a, b) least(a, b)
#define COMBINE_max(a, b) greatest(a, b)
#define COMBINE_and(a, b) (a & b)
#define COMBINE_or(a, b) (a | b)
#define COMBINE_xor(a, b) (a ^ b)

#define IS_FLOATING(T) ((T)0.5f != 0)
#define IDENTITY_add(T) (T)0
#define IDENTITY_mul(T) (T)1
#define IDENTITY_min(T) (IS_FLOATING(T) ? (T)INFINITY : (T)HIGHEST(T))
#define IDENTITY_max(T) (IS_FLOATING(T) ? (T) - INFINITY : (T)LOWEST(T))
#define IDENTITY_and(T) (T) - 1
#define IDENTITY_or(T) (T)0
#define IDENTITY_xor(T) (T)0

#define EXTREMES(T, minimum, maximum)                                                              \
  HELPER T least(T a, T b) {                                                                       \
    return minimum(a, b);                                                                          \
  }                                                                                                \
  HELPER T greatest(T a, T b) {                                                                    \
    return maximum(a, b);                                                                          \
  }
FOR_INTEGERS(EXTREMES, min, max)
FOR_FLOATS(EXTREMES, fmin, fmax)

#define FOR_BASIC_OPERATIONS(T, F) F(T, add) F(T, min) F(T, max)
#define FOR_BITWISE_OPERATIONS(T, F) F(T, and) F(T, or) F(T, xor)
#define FOR_ALL_OPERATIONS(F)                                                                      \
  FOR_SCALARS(FOR_BASIC_OPERATIONS, F) FOR_SCALARS(F, mul) FOR_INTEGERS(FOR_BITWISE_OPERATIONS, F)

// What a group's bitwise collectives also are: the logical ones, and the SPIR-V reader's names.
#define BITWISE_ALIAS(T, form, op)                                                                 \
  BUILTIN T form##_bitwise_##op(T x) {                                                             \
    return form##_##op(x);                                                                         \
  }
#define OTHER_NAMES(form, op)                                                                      \
  FOR_INTEGERS(BITWISE_ALIAS, form, op)                                                            \
  BUILTIN int form##_logical_##op(int predicate) {                                                 \
    return form##_##op(predicate != 0) & 1;                                                        \
  }
#define BITWISE_FORMS(group, op)                                                                   \
  OTHER_NAMES(group##_reduce, op)                                                                  \
  OTHER_NAMES(group##_scan_inclusive, op) OTHER_NAMES(group##_scan_exclusive, op)
