; RUN: weft-opt ptx-make-entry %s | FileCheck %s

; CHECK-DAG: [[TABLE:@"?\$constant"?]] = internal addrspace(1) constant [2 x i32] [i32 3, i32 4]
; CHECK-DAG: = internal addrspace(1) constant ptr addrspace(1) [[TABLE]]
; CHECK-DAG: [[TILE:@"?\$local"?]] = external addrspace(3) global [8 x i32]
; CHECK-DAG: [[ARGUMENT:@"?\$argument"?]] = external addrspace(3) global [0 x i8], align 128
@table = addrspace(2) constant [2 x i32] [i32 3, i32 4]
@pointer = addrspace(2) constant ptr addrspace(2) @table
@tile = internal addrspace(3) global [8 x i32] undef

; CHECK: define ptx_kernel void @k(ptr addrspace(1) noalias readonly %weights, i64 %scratch, ptr addrspace(1) %out, ptr byval({{.*}}) align 8 %header)
define spir_kernel void @k(ptr addrspace(2) %weights, ptr addrspace(3) %scratch, ptr addrspace(1) %out) {
  %private = alloca i32
  ; The private and the generic space are one, so the cast goes.
  ; CHECK: store i32 1, ptr %private
  %generic = addrspacecast ptr %private to ptr addrspace(4)
  store i32 1, ptr addrspace(4) %generic
  ; CHECK: call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) [[ARGUMENT]], ptr addrspace(1) %weights
  call void @llvm.memcpy.p3.p2.i64(ptr addrspace(3) %scratch, ptr addrspace(2) %weights, i64 8, i1 false)
  ; CHECK: store ptr addrspacecast (ptr addrspace(3) [[TILE]] to ptr), ptr addrspace(1) %out
  store ptr addrspace(4) addrspacecast (ptr addrspace(3) @tile to ptr addrspace(4)), ptr addrspace(1) %out
  ; CHECK: store ptr null, ptr addrspace(1) %out
  store ptr addrspace(4) addrspacecast (ptr addrspace(3) null to ptr addrspace(4)), ptr addrspace(1) %out
  ret void
}
