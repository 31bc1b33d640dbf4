; RUN: weft-opt ptx-widen-comparisons %s | FileCheck %s

; Each byte is extended once. A signed maximum cannot take an unsigned extension.
; CHECK: [[A:%[0-9]+]] = zext i8 %a to i32
; CHECK: [[LOW:%[0-9]+]] = call i32 @llvm.umin.i32(i32 [[A]],
; CHECK: call i32 @llvm.umax.i32(i32 [[LOW]], i32 200)
; CHECK: call i32 @llvm.smax.i32(i32 %{{[0-9]+}}, i32 -56)
; CHECK: zext i8 %{{[0-9]+}} to i32
; CHECK-NOT: call i8
define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = load i8, ptr addrspace(1) %p
  %b = load i8, ptr addrspace(1) %q
  %low = call i8 @llvm.umin.i8(i8 %a, i8 %b)
  %high = call i8 @llvm.umax.i8(i8 %low, i8 200)
  store i8 %high, ptr addrspace(1) %p
  %signed = call i8 @llvm.smax.i8(i8 %b, i8 200)
  %word = zext i8 %signed to i32
  store i32 %word, ptr addrspace(1) %q
  ret void
}
