// What every file of built-ins shares.
//
// A function that works on each component needs only its scalar overload, with a private pointer
// for any second result: the compiler makes the others from it.
#pragma once

#include "primitives.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// Calls between built-ins stay calls until a kernel is compiled, so that a target's own version is
// used there too and the library stays small.
#define BUILTIN __attribute__((overloadable, noinline))
#define HELPER static inline __attribute__((overloadable, always_inline))

#define UNLIKELY(condition) __builtin_expect(condition, 0)

#define FOR_SIGNED(F, ...)                                                                         \
  F(char, ##__VA_ARGS__) F(short, ##__VA_ARGS__) F(int, ##__VA_ARGS__) F(long, ##__VA_ARGS__)
#define FOR_UNSIGNED(F, ...)                                                                       \
  F(uchar, ##__VA_ARGS__) F(ushort, ##__VA_ARGS__) F(uint, ##__VA_ARGS__) F(ulong, ##__VA_ARGS__)
#define FOR_INTEGERS(...) FOR_SIGNED(__VA_ARGS__) FOR_UNSIGNED(__VA_ARGS__)
#define FOR_FLOATS(F, ...) F(half, ##__VA_ARGS__) F(float, ##__VA_ARGS__) F(double, ##__VA_ARGS__)
#define FOR_SCALARS(...) FOR_INTEGERS(__VA_ARGS__) FOR_FLOATS(__VA_ARGS__)
#define FOR_VECTOR_WIDTHS(F, ...)                                                                  \
  F(2, __VA_ARGS__) F(3, __VA_ARGS__) F(4, __VA_ARGS__) F(8, __VA_ARGS__) F(16, __VA_ARGS__)

// F(type, signed type of its size, unsigned type of its size)
// clang-format off
#define FOR_SCALARS_WITH_BITS(F)                                                                   \
  F(char, char, uchar) F(short, short, ushort) F(int, int, uint) F(long, long, ulong)              \
  F(uchar, char, uchar) F(ushort, short, ushort) F(uint, int, uint) F(ulong, long, ulong)          \
  F(half, short, ushort) F(float, int, uint) F(double, long, ulong)
// clang-format on

#define BITS(T) (8 * (uint)sizeof(T))
#define IS_SIGNED(T) ((T) - 1 < (T)0)
#define HIGHEST(T) (~0UL >> (64 - BITS(T) + IS_SIGNED(T)))
#define LOWEST(T) (IS_SIGNED(T) ? -(long)HIGHEST(T) - 1 : 0)
