// The functions whose vector overloads do more than repeat the scalar one.
#include "library.h"

#define SELECT(N, T, Signed, Unsigned)                                                             \
  BUILTIN T##N select(T##N a, T##N b, Signed##N c) {                                               \
    return c < (Signed)0 ? b : a;                                                                  \
  }                                                                                                \
  BUILTIN T##N select(T##N a, T##N b, Unsigned##N c) {                                             \
    return as_##Signed##N(c) < (Signed)0 ? b : a;                                                  \
  }

#define SHUFFLE(N, M, T, Unsigned)                                                                 \
  BUILTIN T##N shuffle(T##M x, Unsigned##N mask) {                                                 \
    T##N result;                                                                                   \
    _Pragma("unroll") for (int i = 0; i < N; ++i) result[i] = x[mask[i] % M];                      \
    return result;                                                                                 \
  }                                                                                                \
  BUILTIN T##N shuffle2(T##M x, T##M y, Unsigned##N mask) {                                        \
    return (mask & (Unsigned)M) != (Unsigned)0 ? shuffle(y, mask) : shuffle(x, mask);              \
  }

#define SHUFFLES_FROM(M, ...)                                                                      \
  SHUFFLE(2, M, __VA_ARGS__)                                                                       \
  SHUFFLE(4, M, __VA_ARGS__) SHUFFLE(8, M, __VA_ARGS__) SHUFFLE(16, M, __VA_ARGS__)

#define FUNCTIONS_OF(T, Signed, Unsigned)                                                          \
  FOR_VECTOR_WIDTHS(SELECT, T, Signed, Unsigned)                                                   \
  SHUFFLES_FROM(2, T, Unsigned)                                                                    \
  SHUFFLES_FROM(4, T, Unsigned) SHUFFLES_FROM(8, T, Unsigned) SHUFFLES_FROM(16, T, Unsigned)
FOR_SCALARS_WITH_BITS(FUNCTIONS_OF)

#define ANY_AND_ALL(N, T)                                                                          \
  BUILTIN int any(T##N x) {                                                                        \
    return FOLD_##N(|, x) < 0;                                                                     \
  }                                                                                                \
  BUILTIN int all(T##N x) {                                                                        \
    return FOLD_##N(&, x) < 0;                                                                     \
  }
#define FOLD_2(op, x) (x.s0 op x.s1)
#define FOLD_3(op, x) (x.s0 op x.s1 op x.s2)
#define FOLD_4(op, x) (FOLD_2(op, x.lo) op FOLD_2(op, x.hi))
#define FOLD_8(op, x) (FOLD_4(op, x.lo) op FOLD_4(op, x.hi))
#define FOLD_16(op, x) (FOLD_8(op, x.lo) op FOLD_8(op, x.hi))
#define REDUCTIONS_OF(T) FOR_VECTOR_WIDTHS(ANY_AND_ALL, T)
FOR_SIGNED(REDUCTIONS_OF)
