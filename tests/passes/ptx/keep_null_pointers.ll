; RUN: weft-opt ptx-keep-null-pointers,ptx-lay-out-shared-memory %s | FileCheck %s

@tile = external addrspace(3) global [8 x i32], align 4

; The kernel looks at addresses, so nothing lies at 0.
; CHECK: select i1 %which, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @"$shared", i64 4), ptr addrspace(3) null
; CHECK: [[NULL:%.*]] = icmp eq ptr addrspace(3) %either, null
; CHECK: select i1 [[NULL]], i64 0,
; CHECK: [[KEPT:%.*]] = inttoptr
; CHECK: store ptr [[KEPT]]
define ptx_kernel void @k(ptr addrspace(1) %out, i1 %which) {
  %either = select i1 %which, ptr addrspace(3) @tile, ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3))
  %generic = addrspacecast ptr addrspace(3) %either to ptr
  store ptr %generic, ptr addrspace(1) %out
  ret void
}
