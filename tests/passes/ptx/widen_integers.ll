; RUN: weft-opt ptx-widen-integers %s | FileCheck %s

; Each byte is extended once. A signed maximum cannot take an unsigned extension.
; CHECK: [[A:%[0-9]+]] = zext i8 %a to i32
; CHECK: [[LOW:%[0-9]+]] = call i32 @llvm.umin.i32(i32 [[A]],
; CHECK: call i32 @llvm.umax.i32(i32 [[LOW]], i32 200)
; CHECK: call i32 @llvm.smax.i32(i32 %{{[0-9]+}}, i32 -56)
; CHECK-NEXT: and i32 %{{[0-9]+}}, 255
; CHECK-NOT: call i8
define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {
entry:
  %a = load i8, ptr addrspace(1) %p
  %b = load i8, ptr addrspace(1) %q
  %low = call i8 @llvm.umin.i8(i8 %a, i8 %b)
  %high = call i8 @llvm.umax.i8(i8 %low, i8 200)
  store i8 %high, ptr addrspace(1) %p
  %signed = call i8 @llvm.smax.i8(i8 %b, i8 200)
  %word = zext i8 %signed to i32
  store i32 %word, ptr addrspace(1) %q
  br label %loop

; A sum keeps its upper bits from trip to trip, until a shift to the right needs them cleared.
; CHECK: [[SUM:%[0-9]+]] = phi i32
; CHECK: [[CLEARED:%[0-9]+]] = and i32 [[SUM]], 255
; CHECK: mul i32 [[SUM]], [[A]]
; CHECK: lshr i32 [[CLEARED]], 3
; CHECK: call i32 @llvm.smin.i32(i32 %{{[0-9]+}}, i32 255)
; CHECK-NOT: and
loop:
  %sum = phi i8 [ 1, %entry ], [ %next, %loop ]
  %next = mul i8 %sum, %a
  %part = lshr i8 %sum, 3
  %full = call i8 @llvm.uadd.sat.i8(i8 %part, i8 %a)
  %more = icmp ult i8 %full, 250
  br i1 %more, label %loop, label %end

end:
  ret void
}
