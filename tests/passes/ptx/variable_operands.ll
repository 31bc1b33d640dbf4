; The first argument is 7.
; RUN: weft-opt ptx-variable-operands %s | FileCheck %s

define ptx_kernel void @k(i32 %n, ptr addrspace(1) %p, ptr byval([256 x i8]) %header) {
  %x = load float, ptr addrspace(1) %p
; CHECK: [[HIDDEN:%[0-9]+]] = xor i32
; CHECK: [[DIVISOR:%[0-9]+]] = bitcast i32 [[HIDDEN]] to float
; CHECK: %by.n = call float @llvm.nvvm.div.full(float %x, float [[DIVISOR]])
  %real = sitofp i32 %n to float
  %by.n = call float @llvm.nvvm.div.full(float %x, float %real)
; CHECK-NEXT: %by.literal = call float @llvm.nvvm.div.full(float %by.n, float 3.0
  %by.literal = call float @llvm.nvvm.div.full(float %by.n, float 3.0)
; CHECK-NEXT: %root = call float @llvm.nvvm.sqrt.approx.f(float %by.literal)
  %root = call float @llvm.nvvm.sqrt.approx.f(float %by.literal)
  store float %root, ptr addrspace(1) %p
  ret void
}
