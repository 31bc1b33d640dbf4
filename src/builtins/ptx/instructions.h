// The card's approximate instructions, with the errors that PTX documents for them.
#pragma once

#define IS_DOUBLE 0
#include "math/float_terms.h"
#include "math/real.h"

#define INSTRUCTION(name, intrinsic) PURE float name(float x) __asm("llvm.nvvm." intrinsic)

// 2 ulp. Those that end in `_normal` take denormals, in and out, as zero.
INSTRUCTION(card_exp2, "ex2.approx.f32");
INSTRUCTION(card_exp2_normal, "ex2.approx.ftz.f32");
INSTRUCTION(card_rsqrt, "rsqrt.approx.f");
INSTRUCTION(card_rsqrt_normal, "rsqrt.approx.ftz.f");
// 1 ulp
INSTRUCTION(card_reciprocal_normal, "rcp.approx.ftz.f");
INSTRUCTION(card_sqrt, "sqrt.approx.f");
INSTRUCTION(card_sqrt_normal, "sqrt.approx.ftz.f");
// These have an absolute error of up to 2^-20 near their zeros.
INSTRUCTION(card_log2, "lg2.approx.f");
INSTRUCTION(card_log2_normal, "lg2.approx.ftz.f");
INSTRUCTION(card_sin, "sin.approx.f");
INSTRUCTION(card_cos, "cos.approx.f");

// Clamps to between 0 and 1, and gives 0 for a NaN. It costs nothing after a sum or a product.
INSTRUCTION(card_saturate, "saturate.f");
PURE float card_add_towards_zero(float x, float y) __asm("llvm.nvvm.add.rz.f");
// 1 ulp
PURE double card_rsqrt_double(double x) __asm("llvm.nvvm.rsqrt.approx.d");

// 2 ulp. The first gives 0 for a divisor beyond 2^126.
PURE float card_quick_divide(float x, float y) __asm("llvm.nvvm.div.approx.f");
PURE float card_divide(float x, float y) __asm("llvm.nvvm.div.full");

// log2(e) as the sum of two floats
#define LOG2_E_HIGH 0x1.715476p0f
#define LOG2_E_LOW 0x1.4ae0cp-26f
