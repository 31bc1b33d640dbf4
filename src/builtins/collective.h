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
