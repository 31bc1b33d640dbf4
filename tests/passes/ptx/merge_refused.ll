; Groups that could wait for each other are left apart.
; RUN: sed 's/;ticket//' %s | weft-opt ptx-merge-two-groups - | FileCheck %s
; RUN: sed 's/;poll//' %s | weft-opt ptx-merge-two-groups - | FileCheck %s
; RUN: sed 's/;register//' %s | weft-opt ptx-merge-two-groups - | FileCheck %s
; RUN: sed 's/;count//' %s | weft-opt ptx-merge-two-groups - | FileCheck %s --check-prefix=COUNT

; CHECK-COUNT-1: store i32
; CHECK-NOT: store i32
; COUNT-COUNT-2: atomicrmw
; COUNT-COUNT-2: store i32
define ptx_kernel void @k(ptr addrspace(1) %p) {
  %group = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  ;ticket %value = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  ;poll %value = load volatile i32, ptr addrspace(1) %p
  ;register %value = call i32 asm "mov.u32 $0, %ctaid.x;", "=r"()
  ;count atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  ;count %value = add i32 1, 2
  %sum = add i32 %group, %value
  store i32 %sum, ptr addrspace(1) %p
  ret void
}
