; RUN: weft-opt ptx-keep-nans-in-sums %s | FileCheck %s

; A half is changed within its word. The sum of floats stays the card's.
; CHECK: %[[WORD:.*]] = getelementptr i8, ptr addrspace(1) %sum
; CHECK: fsub half
; CHECK: fcmp uno half %operand, %operand
; CHECK: cmpxchg ptr addrspace(1) %[[WORD]], i32 {{.*}} syncscope("device") monotonic
; CHECK-NOT: atomicrmw fsub
; CHECK: atomicrmw fadd ptr addrspace(1) %other
define ptx_kernel void @k(ptr addrspace(1) %sum, half %operand, ptr addrspace(1) %other) {
  %old = atomicrmw fsub ptr addrspace(1) %sum, half %operand syncscope("device") monotonic
  %wide = fpext half %old to float
  %unused = atomicrmw fadd ptr addrspace(1) %other, float %wide monotonic
  ret void
}
