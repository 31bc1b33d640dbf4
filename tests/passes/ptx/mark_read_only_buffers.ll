; RUN: weft-opt ptx-mark-read-only-buffers %s | FileCheck %s
; RUN: sed 's/^  ;hidden//' %s | weft-opt ptx-mark-read-only-buffers - | FileCheck %s --check-prefix=HIDDEN

; CHECK: @k(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) noalias readonly %in, i1 %which)
; A store through a pointer from memory could change any buffer.
; HIDDEN-NOT: noalias
define ptx_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %in, i1 %which) {
  %value = load ptr addrspace(1), ptr addrspace(1) %in
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %either = select i1 %which, ptr addrspace(1) %a, ptr addrspace(1) %b
  store i32 0, ptr addrspace(1) %either
  ;hidden store i32 0, ptr addrspace(1) %value
  ret void
}
