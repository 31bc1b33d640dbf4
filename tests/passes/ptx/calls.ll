; RUN: weft-opt ptx-make-entry,ptx-lower-primitives,ptx-finish %s | FileCheck %s

@tile = internal addrspace(3) global [8 x i32] undef

; It gets the field of the header that it reads.
; CHECK: define internal i64 @"inner$0"(ptr addrspace(1) %table, i64 [[SIZE:%[0-9]+]])
; CHECK: add i64 [[SIZE]],
define internal spir_func i64 @inner(ptr addrspace(2) %table) noinline {
  %size = call i64 @__weft_global_size(i32 1)
  %entry = load i64, ptr addrspace(2) %table
  %sum = add i64 %size, %entry
  ret i64 %sum
}

; CHECK: define internal i1 @"outer_1$1"(ptr addrspace(1) %table, ptr addrspace(3) %own, i64 [[SIZE:%[0-9]+]])
; CHECK: call i64 @"inner$0"(ptr addrspace(1) %table, i64 [[SIZE]])
define internal spir_func i1 @outer.1(ptr addrspace(2) %table, ptr addrspace(3) %own) noinline {
  %sum = call spir_func i64 @inner(ptr addrspace(2) %table)
  %is_null = icmp eq ptr addrspace(3) %own, null
  ret i1 %is_null
}

; The callee's test for null keeps the tile off address 0.
; CHECK: define ptx_kernel void @k
; CHECK: call i1 @"outer_1$1"(ptr addrspace(1) %table, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @"$shared", i64 16), i64 %
define spir_kernel void @k(ptr addrspace(2) %table) {
  %is_null = call spir_func i1 @outer.1(ptr addrspace(2) %table, ptr addrspace(3) @tile)
  ret void
}

declare i64 @__weft_global_size(i32)
