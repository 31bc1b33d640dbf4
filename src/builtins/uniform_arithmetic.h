// cl_khr_work_group_uniform_arithmetic, which Clang 22 does not declare. Programs read this file
// after Clang's full header.
#ifdef cl_khr_work_group_uniform_arithmetic

#define __WEFT_COLLECTIVE(T, op)                                                                   \
  T __attribute__((overloadable, convergent)) work_group_reduce_##op(T);                           \
  T __attribute__((overloadable, convergent)) work_group_scan_inclusive_##op(T);                   \
  T __attribute__((overloadable, convergent)) work_group_scan_exclusive_##op(T);
#define __WEFT_FOR_INTEGERS(op)                                                                    \
  __WEFT_COLLECTIVE(int, op)                                                                       \
  __WEFT_COLLECTIVE(uint, op) __WEFT_COLLECTIVE(long, op) __WEFT_COLLECTIVE(ulong, op)

// clang-format off
__WEFT_FOR_INTEGERS(and) __WEFT_COLLECTIVE(int, logical_and)
__WEFT_FOR_INTEGERS(or) __WEFT_COLLECTIVE(int, logical_or)
__WEFT_FOR_INTEGERS(xor) __WEFT_COLLECTIVE(int, logical_xor)
__WEFT_FOR_INTEGERS(mul) __WEFT_COLLECTIVE(float, mul) __WEFT_COLLECTIVE(double, mul)
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__WEFT_COLLECTIVE(half, mul)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable
// clang-format on

#endif
