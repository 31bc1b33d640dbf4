; RUN: weft-opt ptx-mark-read-only-buffers %s | FileCheck %s
; RUN: sed 's/^  ;hidden//' %s | weft-opt ptx-mark-read-only-buffers - | FileCheck %s --check-prefix=HIDDEN

define internal void @copy(ptr addrspace(1) %to, ptr addrspace(1) %from) {
  %value = load ptr addrspace(1), ptr addrspace(1) %from
  store ptr addrspace(1) %value, ptr addrspace(1) %to
  ;hidden store i32 0, ptr addrspace(1) %value
  ret void
}

define internal void @swapped(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  call void @copy(ptr addrspace(1) %to, ptr addrspace(1) %from)
  ret void
}

; CHECK: @k(ptr addrspace(1) noalias readonly %in, ptr addrspace(1) %out)
; HIDDEN-NOT: noalias
define ptx_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  call void @swapped(ptr addrspace(1) %in, ptr addrspace(1) %out)
  ret void
}
