; RUN: weft-opt ptx-order-atomics %s | FileCheck %s

; CHECK-LABEL: @k
define ptx_kernel void @k(ptr addrspace(1) %p) {
  ; CHECK-NEXT: atomicrmw add {{.*}} syncscope("device") monotonic
  atomicrmw add ptr addrspace(1) %p, i32 1 syncscope("device") monotonic
  ; CHECK-NEXT: fence syncscope("block") release
  ; CHECK-NEXT: atomicrmw or {{.*}} syncscope("block") monotonic
  atomicrmw or ptr addrspace(1) %p, i32 1 syncscope("workgroup") release
  ; CHECK-NEXT: fence syncscope("device") seq_cst
  ; CHECK-NEXT: atomicrmw xchg
  ; CHECK-NEXT: fence syncscope("device") acquire
  atomicrmw xchg ptr addrspace(1) %p, i32 1 seq_cst
  ; CHECK-NEXT: ret
  ret void
}
