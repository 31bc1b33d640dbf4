// The integer functions and conversions for which the card has a shorter way.
#include "library.h"

// These saturate, and give 0 for a NaN.
#define DECLARE_CONVERSIONS(rounding)                                                              \
  PURE int card_int_##rounding(float x) __asm("llvm.nvvm.f2i." #rounding);                         \
  PURE uint card_uint_##rounding(float x) __asm("llvm.nvvm.f2ui." #rounding);
DECLARE_CONVERSIONS(rn)
DECLARE_CONVERSIONS(rz)
DECLARE_CONVERSIONS(rp)
DECLARE_CONVERSIONS(rm)

#define CONVERT_AS(suffix, rounding, To, Wide)                                                     \
  BUILTIN To convert_##To##suffix(float x) {                                                       \
    return (To)card_##Wide##_##rounding(x);                                                        \
  }                                                                                                \
  BUILTIN To convert_##To##_sat##suffix(float x) {                                                 \
    return convert_##To##_sat(card_##Wide##_##rounding(x));                                        \
  }
#define CONVERT(To, Wide)                                                                          \
  CONVERT_AS(, rz, To, Wide)                                                                       \
  CONVERT_AS(_rtz, rz, To, Wide)                                                                   \
  CONVERT_AS(_rte, rn, To, Wide) CONVERT_AS(_rtp, rp, To, Wide) CONVERT_AS(_rtn, rm, To, Wide)
CONVERT(char, int)
CONVERT(short, int)
CONVERT(int, int)
CONVERT(uchar, uint)
CONVERT(ushort, uint)
CONVERT(uint, uint)

#define DOT_PRODUCT(Result, A, B, a_sign, b_sign)                                                  \
  PURE uint card_dot_##a_sign##b_sign(uint a, uint b,                                              \
                                      uint sum) __asm("llvm.nvvm.idp4a." #a_sign "." #b_sign);     \
  BUILTIN Result dot(A##4 a, B##4 b) {                                                             \
    return card_dot_##a_sign##b_sign(as_uint(a), as_uint(b), 0);                                   \
  }
DOT_PRODUCT(uint, uchar, uchar, u, u)
DOT_PRODUCT(int, char, char, s, s)
DOT_PRODUCT(int, uchar, char, u, s)
DOT_PRODUCT(int, char, uchar, s, u)

#define HIGH_PRODUCT(T, Wide)                                                                      \
  BUILTIN T mul_hi(T a, T b) { return (Wide)a * (Wide)b >> 64; }                                   \
  BUILTIN T mad_hi(T a, T b, T c) { return (ulong)mul_hi(a, b) + (ulong)c; }
HIGH_PRODUCT(long, _BitInt(128))
HIGH_PRODUCT(ulong, unsigned _BitInt(128))

BUILTIN ulong mad_sat(ulong a, ulong b, ulong c) {
  return mul_hi(a, b) != 0 ? ULONG_MAX : add_sat(a * b, c);
}

// A sum of these fits a register.
#define HALVED_SUMS(T)                                                                             \
  BUILTIN T hadd(T a, T b) {                                                                       \
    return (a + b) >> 1;                                                                           \
  }                                                                                                \
  BUILTIN T rhadd(T a, T b) {                                                                      \
    return (a + b + 1) >> 1;                                                                       \
  }
HALVED_SUMS(char)
HALVED_SUMS(uchar)
HALVED_SUMS(short)
HALVED_SUMS(ushort)
