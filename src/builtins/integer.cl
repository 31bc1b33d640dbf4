// The integer functions that libclc lacks, or has in a longer form.
#include "library.h"

// Operands beyond 24 bits give an implementation-defined result: here, the plain product.
BUILTIN uint mul24(uint a, uint b) {
  return a * b;
}

BUILTIN int mul24(int a, int b) {
  return (uint)a * (uint)b;
}

BUILTIN uint mad24(uint a, uint b, uint c) {
  return a * b + c;
}

BUILTIN int mad24(int a, int b, int c) {
  return (uint)a * (uint)b + (uint)c;
}

// The magnitude of the lowest value fits the unsigned result.
#define ABS(T)                                                                                     \
  BUILTIN u##T abs(T x) {                                                                          \
    return x < 0 ? -(u##T)x : (u##T)x;                                                             \
  }
FOR_SIGNED(ABS)

#define BIT_FIELDS(T, Signed, Unsigned)                                                            \
  BUILTIN T bitfield_insert(T base, T insert, uint offset, uint count) {                           \
    const Unsigned mask =                                                                          \
        count == 0 ? 0 : (Unsigned)HIGHEST(Unsigned) >> (BITS(T) - count) << offset;               \
    return (base & ~mask) | ((Unsigned)insert << offset & mask);                                   \
  }                                                                                                \
  BUILTIN Signed bitfield_extract_signed(T base, uint offset, uint count) {                        \
    return count == 0                                                                              \
               ? 0                                                                                 \
               : (Signed)((Unsigned)base << (BITS(T) - offset - count)) >> (BITS(T) - count);      \
  }                                                                                                \
  BUILTIN Unsigned bitfield_extract_unsigned(T base, uint offset, uint count) {                    \
    return count == 0                                                                              \
               ? 0                                                                                 \
               : (Unsigned)((Unsigned)base << (BITS(T) - offset - count)) >> (BITS(T) - count);    \
  }
#define BIT_FIELDS_OF_SIZE(T) BIT_FIELDS(T, T, u##T) BIT_FIELDS(u##T, T, u##T)
FOR_SIGNED(BIT_FIELDS_OF_SIZE)

#define DOT_PRODUCTS(Result, A, B, packing)                                                        \
  BUILTIN Result dot(A##4 a, B##4 b) {                                                             \
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;                                          \
  }                                                                                                \
  BUILTIN Result dot_acc_sat(A##4 a, B##4 b, Result sum) {                                         \
    return add_sat(dot(a, b), sum);                                                                \
  }                                                                                                \
  BUILTIN Result dot_4x8packed_##packing##_##Result(uint a, uint b) {                              \
    return dot(as_##A##4(a), as_##B##4(b));                                                        \
  }                                                                                                \
  BUILTIN Result dot_acc_sat_4x8packed_##packing##_##Result(uint a, uint b, Result sum) {          \
    return dot_acc_sat(as_##A##4(a), as_##B##4(b), sum);                                           \
  }
DOT_PRODUCTS(uint, uchar, uchar, uu)
DOT_PRODUCTS(int, char, char, ss)
DOT_PRODUCTS(int, uchar, char, us)
DOT_PRODUCTS(int, char, uchar, su)
