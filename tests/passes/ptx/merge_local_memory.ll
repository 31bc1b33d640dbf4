; RUN: weft-opt ptx-merge-two-groups %s | FileCheck %s

; Both groups fill @common alike, so they share it. Each needs its own @own.
; CHECK: @common = external
; CHECK: @own = external
; CHECK: @own.1 = external
; CHECK-NOT: @common.
@common = external addrspace(3) global i32
@own = external addrspace(3) global i32

; CHECK: store i32 %tid, ptr addrspace(3) @common
; CHECK-NEXT: store i32 %{{.*}}, ptr addrspace(3) @own,
; CHECK-NEXT: store i32 %{{.*}}, ptr addrspace(3) @own.1,
; CHECK-NEXT: call void @llvm.nvvm.barrier
; CHECK-NEXT: load ptr addrspace(1), ptr addrspace(3) @common
; CHECK-NEXT: load i32, ptr addrspace(3) @own,
; CHECK-NEXT: load i32, ptr addrspace(3) @own.1,
; CHECK-NEXT: store
; CHECK-NEXT: store
; CHECK-NEXT: ret
define ptx_kernel void @k() {
  %group = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  store i32 %tid, ptr addrspace(3) @common
  store i32 %group, ptr addrspace(3) @own
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %out = load ptr addrspace(1), ptr addrspace(3) @common
  %value = load i32, ptr addrspace(3) @own
  store i32 %value, ptr addrspace(1) %out
  ret void
}
