; RUN: weft-opt ptx-approximate-math %s | FileCheck %s

define ptx_kernel void @k(float %x, float %y, double %d, <2 x float> %v) {
  ; CHECK: @llvm.nvvm.div.full(float %x, float %y)
  %loose = fdiv float %x, %y, !fpmath !0
  ; CHECK: %exact = fdiv float
  %exact = fdiv float %x, %y
  ; CHECK: @llvm.nvvm.div.approx.f
  %relaxed = fdiv afn float %x, %y
  ; CHECK: %wide = fdiv afn double
  %wide = fdiv afn double %d, %d
  ; CHECK-COUNT-2: call float @llvm.nvvm.sqrt.approx.f
  %roots = call <2 x float> @llvm.sqrt.v2f32(<2 x float> %v), !fpmath !0
  ret void
}

!0 = !{float 2.5}
