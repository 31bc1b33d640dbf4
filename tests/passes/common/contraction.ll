; RUN: weft-opt pair-contractible,fuse %s | FileCheck %s --check-prefix=FUSED
; RUN: weft-opt unfuse %s | FileCheck %s --check-prefix=SPLIT

; FUSED-LABEL: @within_expression
; FUSED: call float @llvm.fma.f32(float %a, float %b, float %c)
; SPLIT-LABEL: @within_expression
; SPLIT: fmul float %a, %b
; SPLIT-NEXT: fadd
define float @within_expression(float %a, float %b, float %c) {
  %r = call float @llvm.fmuladd.f32(float %a, float %b, float %c)
  ret float %r
}

; FUSED-LABEL: @allowed
; FUSED: [[MINUS:%.*]] = fneg float %a
; FUSED: @llvm.fma.f32(float [[MINUS]], float %b, float %c)
define float @allowed(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %r = fsub contract float %c, %product
  ret float %r
}

; FUSED-LABEL: @not_allowed
; FUSED: fadd float %product, %c
define float @not_allowed(float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %r = fadd contract float %product, %c
  ret float %r
}
