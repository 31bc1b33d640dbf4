; RUN: weft-opt ptx-lay-out-shared-memory %s | FileCheck %s

@bytes = external addrspace(3) global [3 x i8], align 1
@argument = external addrspace(3) global [0 x i8], align 128, !weft.local_argument !0
@longs = external addrspace(3) global [2 x i64], align 8

; The second group's copy of an argument lies after the variables and the first group's arguments.
; CHECK: [[STRIDE:%.*]] = load i32
; CHECK: [[BEFORE:%.*]] = mul i32 [[STRIDE]], 1
; CHECK: add i32 [[BEFORE]], 128
; CHECK: add i64 %offset,
; CHECK: store i8 1, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @"$shared", i64 16)
; CHECK: store i8 2, ptr addrspace(3) @"$shared"
define ptx_kernel void @k(i64 %offset, ptr byval([160 x i8]) %header) {
  store i8 1, ptr addrspace(3) @bytes
  store i8 2, ptr addrspace(3) @longs
  store i8 3, ptr addrspace(3) @argument
  ret void
}

!0 = !{i32 0, i32 1}
