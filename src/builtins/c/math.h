// Each function is another name for the OpenCL built-in.
#pragma once

#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")

#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476

#define isfinite __builtin_isfinite
#define isinf __builtin_isinf
#define isnan __builtin_isnan
#define isnormal __builtin_isnormal
#define signbit __builtin_signbit

// `length` is that of the name, and `codes` are the mangled parameters.
#define __WEFT_ALIAS(type, name, parameters, length, builtin, codes)                               \
  type name parameters __asm__("_Z" #length #builtin #codes) __attribute__((const))
#define __WEFT_UNARY(length, name)                                                                 \
  __WEFT_ALIAS(double, name, (double), length, name, d);                                           \
  __WEFT_ALIAS(float, name##f, (float), length, name, f)
#define __WEFT_BINARY(length, name)                                                                \
  __WEFT_ALIAS(double, name, (double, double), length, name, dd);                                  \
  __WEFT_ALIAS(float, name##f, (float, float), length, name, ff)

__WEFT_UNARY(4, acos);
__WEFT_UNARY(5, acosh);
__WEFT_UNARY(4, asin);
__WEFT_UNARY(5, asinh);
__WEFT_UNARY(4, atan);
__WEFT_UNARY(5, atanh);
__WEFT_UNARY(4, cbrt);
__WEFT_UNARY(4, ceil);
__WEFT_UNARY(3, cos);
__WEFT_UNARY(4, cosh);
__WEFT_UNARY(3, erf);
__WEFT_UNARY(4, erfc);
__WEFT_UNARY(3, exp);
__WEFT_UNARY(4, exp2);
__WEFT_UNARY(5, expm1);
__WEFT_UNARY(4, fabs);
__WEFT_UNARY(5, floor);
__WEFT_UNARY(6, lgamma);
__WEFT_UNARY(3, log);
__WEFT_UNARY(5, log10);
__WEFT_UNARY(5, log1p);
__WEFT_UNARY(4, log2);
__WEFT_UNARY(4, logb);
__WEFT_UNARY(4, rint);
__WEFT_UNARY(5, round);
__WEFT_UNARY(3, sin);
__WEFT_UNARY(4, sinh);
__WEFT_UNARY(4, sqrt);
__WEFT_UNARY(3, tan);
__WEFT_UNARY(4, tanh);
__WEFT_UNARY(6, tgamma);
__WEFT_UNARY(5, trunc);
__WEFT_BINARY(5, atan2);
__WEFT_BINARY(8, copysign);
__WEFT_BINARY(4, fdim);
__WEFT_BINARY(4, fmax);
__WEFT_BINARY(4, fmin);
__WEFT_BINARY(4, fmod);
__WEFT_BINARY(5, hypot);
__WEFT_BINARY(9, nextafter);
__WEFT_BINARY(3, pow);
__WEFT_BINARY(9, remainder);
__WEFT_ALIAS(double, fma, (double, double, double), 3, fma, ddd);
__WEFT_ALIAS(float, fmaf, (float, float, float), 3, fma, fff);
__WEFT_ALIAS(double, ldexp, (double, int), 5, ldexp, di);
__WEFT_ALIAS(float, ldexpf, (float, int), 5, ldexp, fi);

double frexp(double, int*) __asm__("_Z5frexpdPU3AS4i");
float frexpf(float, int*) __asm__("_Z5frexpfPU3AS4i");
double modf(double, double*) __asm__("_Z4modfdPU3AS4d");
float modff(float, float*) __asm__("_Z4modffPU3AS4f");

#define lrint(x) ((long)rint(x))
#define lrintf(x) ((long)rintf(x))
#define lround(x) ((long)round(x))
#define lroundf(x) ((long)roundf(x))
