#include "library.h"

#define DOT_2(a, b) (a.x * b.x + a.y * b.y)
#define DOT_3(a, b) (DOT_2(a, b) + a.z * b.z)
#define DOT_4(a, b) (DOT_3(a, b) + a.w * b.w)

// A sum of squares between `tiny` and infinity lost nothing. Any other is taken again, of a vector
// multiplied or divided by `scale`.
#define VECTOR_FUNCTIONS(N, T, tiny, scale)                                                        \
  BUILTIN T dot(T##N a, T##N b) {                                                                  \
    return DOT_##N(a, b);                                                                          \
  }                                                                                                \
  BUILTIN T distance(T##N a, T##N b) {                                                             \
    return length(a - b);                                                                          \
  }                                                                                                \
  BUILTIN T length(T##N v) {                                                                       \
    const T squares = DOT_##N(v, v);                                                               \
    if (UNLIKELY(squares < tiny || squares == INFINITY)) {                                         \
      const T##N scaled = v * (squares < tiny ? scale : 1 / scale);                                \
      return sqrt(DOT_##N(scaled, scaled)) * (squares < tiny ? 1 / scale : scale);                 \
    }                                                                                              \
    return sqrt(squares);                                                                          \
  }                                                                                                \
  BUILTIN T##N normalize(T##N v) {                                                                 \
    const T squares = DOT_##N(v, v);                                                               \
    if (UNLIKELY(squares < tiny || squares == INFINITY)) {                                         \
      T##N scaled = v * (squares < tiny ? scale : 1 / scale);                                      \
      if (DOT_##N(scaled, scaled) == INFINITY) {                                                   \
        scaled = copysign(fabs(v) == (T)INFINITY ? (T##N)1 : (T##N)0, v);                          \
        v = scaled * scale;                                                                        \
      }                                                                                            \
      const T factor = rsqrt(DOT_##N(scaled, scaled));                                             \
      /* Scaling down comes last, so that small components keep their bits. */                     \
      return factor == INFINITY ? v : squares < tiny ? scaled * factor : v * factor * (1 / scale); \
    }                                                                                              \
    return v * rsqrt(squares);                                                                     \
  }

#define SCALAR_AND_CROSS(T)                                                                        \
  BUILTIN T dot(T a, T b) {                                                                        \
    return a * b;                                                                                  \
  }                                                                                                \
  BUILTIN T distance(T a, T b) {                                                                   \
    return fabs(a - b);                                                                            \
  }                                                                                                \
  BUILTIN T length(T x) {                                                                          \
    return fabs(x);                                                                                \
  }                                                                                                \
  BUILTIN T normalize(T x) {                                                                       \
    return x == 0 || x != x ? x : copysign((T)1, x);                                               \
  }                                                                                                \
  BUILTIN T##3 cross(T##3 a, T##3 b) {                                                             \
    return a.yzx * b.zxy - a.zxy * b.yzx;                                                          \
  }                                                                                                \
  BUILTIN T##4 cross(T##4 a, T##4 b) {                                                             \
    return (T##4)(cross(a.xyz, b.xyz), 0);                                                         \
  }
FOR_FLOATS(SCALAR_AND_CROSS)

#define FOR_GEOMETRIC_WIDTHS(F, ...) F(2, ##__VA_ARGS__) F(3, ##__VA_ARGS__) F(4, ##__VA_ARGS__)
FOR_GEOMETRIC_WIDTHS(VECTOR_FUNCTIONS, float, 0x1p-100f, 0x1p100f)
FOR_GEOMETRIC_WIDTHS(VECTOR_FUNCTIONS, double, 0x1p-900, 0x1p600)

#define HALF_FUNCTIONS(N)                                                                          \
  BUILTIN half dot(half##N a, half##N b) {                                                         \
    return dot(convert_float##N(a), convert_float##N(b));                                          \
  }                                                                                                \
  BUILTIN half distance(half##N a, half##N b) {                                                    \
    return distance(convert_float##N(a), convert_float##N(b));                                     \
  }                                                                                                \
  BUILTIN half length(half##N v) {                                                                 \
    return length(convert_float##N(v));                                                            \
  }                                                                                                \
  BUILTIN half##N normalize(half##N v) {                                                           \
    return convert_half##N(normalize(convert_float##N(v)));                                        \
  }
FOR_GEOMETRIC_WIDTHS(HALF_FUNCTIONS)

#define FAST_FUNCTIONS(N)                                                                          \
  BUILTIN float fast_length(float##N v) {                                                          \
    return half_sqrt(dot(v, v));                                                                   \
  }                                                                                                \
  BUILTIN float fast_distance(float##N a, float##N b) {                                            \
    return fast_length(a - b);                                                                     \
  }                                                                                                \
  BUILTIN float##N fast_normalize(float##N v) {                                                    \
    const float squares = dot(v, v);                                                               \
    return v * half_rsqrt(squares == 0 ? 1 : squares);                                             \
  }
FAST_FUNCTIONS()
FOR_GEOMETRIC_WIDTHS(FAST_FUNCTIONS)
