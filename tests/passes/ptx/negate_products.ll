; RUN: weft-opt ptx-negate-products %s | FileCheck %s

; CHECK: [[SQUARE:%[0-9]+]] = fmul float %y, %y
; CHECK: [[NEGATED:%[0-9]+]] = fneg float [[SQUARE]]
; CHECK: @llvm.fma.f32(float %x, float %x, float [[NEGATED]])
define ptx_kernel void @k(ptr addrspace(1) %p, float %x, float %y) {
  %minus.y = fneg float %y
  %product = fmul float %y, %minus.y
  %difference = call float @llvm.fma.f32(float %x, float %x, float %product)
  store float %difference, ptr addrspace(1) %p
  ret void
}
