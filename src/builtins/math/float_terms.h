// Minimax polynomials for float, lowest power first. Each coefficient was rounded before the higher
// ones were fitted. The error is the largest relative one of the function, in exact arithmetic.
#pragma once

// e^r = 1 + r + r^2 P(r), |r| <= ln(2) / 2. Error 2^-26.1.
#define EXP_TERMS 0x1.fffffep-2f, 0x1.5554b4p-3f, 0x1.5556f2p-5f, 0x1.12256p-7f, 0x1.6b9caap-10f

// 2^r = 1 + r P(r), |r| <= 1/2. Error 2^-28.3.
#define EXP2_TERMS                                                                                 \
  0x1.62e43p-1f, 0x1.ebfbdcp-3f, 0x1.c6af7ap-5f, 0x1.3b2dep-7f, 0x1.5f09a6p-10f, 0x1.416d16p-13f

// 10^r = 1 + r P(r), |r| <= log10(2) / 2. Error 2^-28.5.
#define EXP10_TERMS                                                                                \
  0x1.26bb1cp1f, 0x1.53524ap1f, 0x1.046f9cp1f, 0x1.2bdap0f, 0x1.156a46p-1f, 0x1.a63aa2p-3f

// sinh(x) = x + x^3 P(x^2), |x| <= 1. Error 2^-25.3.
#define SINH_TERMS 0x1.555598p-3f, 0x1.10f766p-7f, 0x1.ab406ap-13f

// ln(1 + f) = f + f^2 P(f), sqrt(1/2) <= 1 + f <= sqrt(2). Error 2^-27.8.
#define LOG_TERMS                                                                                  \
  -0x1.fffff8p-2f, 0x1.55555p-2f, -0x1.000438p-2f, 0x1.99a428p-3f, -0x1.542402p-3f,                \
      0x1.226b2ap-3f, -0x1.0f4f0ep-3f, 0x1.087e6p-3f, -0x1.383ebcp-4f

// 2 atanh(s) / ln(2) = (2 s + 2/3 s^3) / ln(2) + s^5 P(s^2), |s| <= 3 - sqrt(8). Error 2^-36.8.
#define POW_TERMS 0x1.27770ep-1f, 0x1.a5bbfap-2f, 0x1.59eep-2f

// sin(r) = r + r^3 P(r^2), |r| <= pi / 2. Error 2^-27.2.
#define SIN_TERMS -0x1.55554cp-3f, 0x1.110ed4p-7f, -0x1.9f6f24p-13f, 0x1.5da86ep-19f

// tan(r) = r + r^3 P(r^2), |r| <= pi / 4. Error 2^-25.5.
#define TAN_TERMS                                                                                  \
  0x1.5554ccp-2f, 0x1.11319p-3f, 0x1.b50bcep-5f, 0x1.93d88ap-6f, 0x1.6ab512p-9f, 0x1.3a6ad4p-7f

// atan(t) = t + t^3 P(t^2), |t| <= 1. Error 2^-25.8.
#define ATAN_TERMS                                                                                 \
  -0x1.5554dcp-2f, 0x1.9978eep-3f, -0x1.230ab2p-3f, 0x1.b4dffep-4f, -0x1.355464p-4f,               \
      0x1.61f8bcp-5f, -0x1.0c262ap-6f, 0x1.7ec704p-9f

// erf(x) = x P(x^2), |x| <= 1. Error 2^-24.2.
#define ERF_TERMS                                                                                  \
  0x1.20dd74p0f, -0x1.81262cp-2f, 0x1.cdfc72p-4f, -0x1.b4ce1ap-6f, 0x1.3bf91cp-8f,                 \
      -0x1.f633b6p-12f, -0x1.d12008p-16f

// erf(x) = 1 - 2^P(x - 1), 1 <= x <= 4. Error 2^-27.4.
#define ERF_TAIL_TERMS                                                                             \
  -0x1.558eaep1f, -0x1.e75306p1f, -0x1.37666ap0f, -0x1.e8d6f4p-5f, 0x1.c733d4p-7f,                 \
      -0x1.31643cp-9f, 0x1.7d0f3ap-13f

// erfc(x) = e^(-x^2) P((x - 2) / (x + 2)) / (x + 2), 0 <= x <= 10.5. Error 2^-25.3.
#define ERFC_TERMS                                                                                 \
  0x1.058672p0f, -0x1.5fd38cp-1f, 0x1.1e2db8p-2f, -0x1.2a7d4ap-5f, -0x1.6044dap-6f,                \
      0x1.a5ef1ap-8f, 0x1.8e03d6p-9f, -0x1.80077ap-11f, -0x1.11f0bp-11f, -0x1.564d92p-15f

// 1 / gamma(1 + t) = P(t), |t| <= 1/2. Error 2^-28.0.
#define GAMMA_TERMS                                                                                \
  1, 0x1.2788dp-1f, -0x1.4fcf46p-1f, -0x1.58182ap-5f, 0x1.551492p-3f, -0x1.598598p-5f,             \
      -0x1.3c851cp-7f, 0x1.d16d84p-8f, -0x1.11cdf2p-10f

// ln gamma(2 + t) = t P(t), |t| <= 1/2. Error 2^-24.7.
#define LOG_GAMMA_TERMS                                                                            \
  0x1.b0ee6p-2f, 0x1.4a34c6p-2f, -0x1.13e084p-4f, 0x1.51405ap-6f, -0x1.e30662p-8f, 0x1.769fbep-9f, \
      -0x1.55a992p-10f, 0x1.43eda2p-11f

// ln gamma(x) = (x - 1/2) (ln x - 1) + c + P(1 / x^2) / x, x >= 7.5. Error 2^-32.9.
#define LOG_STIRLING_TERMS 0x1.555534p-4f, -0x1.6965fp-9f
#define LOG_STIRLING_CONSTANT 0x1.acfe3ap-2f

// Constants as sums. The first part of a logarithm of two is short, so that its multiples are
// exact.

#define LN2_1 0x1.62e4p-1f
#define LN2_2 0x1.7f7d1cp-20f

#define LOG10_2_1 0x1.344p-2f
#define LOG10_2_2 0x1.3509f8p-18f

#define LOG2E_1 0x1.715476p0f
#define LOG2E_2 0x1.4ae0cp-26f

#define LOG10E_1 0x1.bcb7b2p-2f
#define LOG10E_2 -0x1.5b235ep-27f

#define TWO_THIRDS_LOG2E_1 0x1.ec709ep-1f
#define TWO_THIRDS_LOG2E_2 -0x1.e2fe02p-28f

#define PI_1 0x1.921fb6p1f
#define PI_2 -0x1.777a5cp-24f
#define PI_3 -0x1.ee59dap-49f

#define LOG2_10 0x1.a934fp1f
