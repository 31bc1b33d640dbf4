// The card's approximate instructions, with the errors that PTX documents for them.
#pragma once

#include "library.h"

#define INSTRUCTION(name, intrinsic) PURE float name(float x) __asm("llvm.nvvm." intrinsic)

// 2 ulp. Those that end in `_normal` take denormals, in and out, as zero.
INSTRUCTION(card_exp2, "ex2.approx.f32");
INSTRUCTION(card_exp2_normal, "ex2.approx.ftz.f32");
INSTRUCTION(card_rsqrt, "rsqrt.approx.f");
// 1 ulp
INSTRUCTION(card_reciprocal_normal, "rcp.approx.ftz.f");
INSTRUCTION(card_sqrt, "sqrt.approx.f");
// These have an absolute error of up to 2^-20 near their zeros.
INSTRUCTION(card_log2, "lg2.approx.f");
INSTRUCTION(card_sin, "sin.approx.f");
INSTRUCTION(card_cos, "cos.approx.f");

// 2 ulp. The first gives 0 for a divisor beyond 2^126.
PURE float card_quick_divide(float x, float y) __asm("llvm.nvvm.div.approx.f");
PURE float card_divide(float x, float y) __asm("llvm.nvvm.div.full");

// Added to a float below 2^22, this rounds it to an integer, which is left in the low bits.
#define ROUNDER 0x1.8p23f

// log2(e) as the sum of two floats
#define LOG2_E_HIGH 0x1.715476p0f
#define LOG2_E_LOW 0x1.4ae0cp-26f
