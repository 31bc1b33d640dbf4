; RUN: weft-opt inline-necessary,specialise-helpers %s | FileCheck %s

declare void @_Z7barrierj(i32)

; What leads to a barrier is inlined. The rest gets a copy for each address space.
; CHECK-LABEL: define spir_kernel void @k
; CHECK: call void @_Z7barrierj
; CHECK: call void @[[LOCAL:fill.*]](ptr addrspace(3) %l, i32 7)
; CHECK: call void @[[GLOBAL:fill.*]](ptr addrspace(1) %g, i32 %n)
define spir_kernel void @k(ptr addrspace(1) %g, ptr addrspace(3) %l, i32 %n) {
  %one = addrspacecast ptr addrspace(3) %l to ptr addrspace(4)
  %two = addrspacecast ptr addrspace(1) %g to ptr addrspace(4)
  call void @meet()
  call void @fill(ptr addrspace(4) noundef %one, i32 7)
  call void @fill(ptr addrspace(4) noundef %two, i32 %n)
  ret void
}

define void @meet() noinline {
  call void @_Z7barrierj(i32 1)
  ret void
}

; CHECK-DAG: store i32 7, ptr addrspace(3) %0
; CHECK-DAG: store i32 %1, ptr addrspace(1) %0
define void @fill(ptr addrspace(4) noalias noundef %p, i32 %value) {
  store i32 %value, ptr addrspace(4) %p
  ret void
}
