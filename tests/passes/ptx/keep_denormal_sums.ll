; RUN: weft-opt ptx-keep-denormal-sums %s | FileCheck %s

; A tiny addend goes through compare-and-swap. A constant that is large enough needs no test.
; CHECK: fcmp olt float
; CHECK: cmpxchg ptr addrspace(1) %sum
; CHECK: atomicrmw fadd ptr addrspace(1) %sum, float %addend
; CHECK-NOT: fcmp
; CHECK: atomicrmw fadd ptr addrspace(1) %sum, float 1.0
define ptx_kernel void @k(ptr addrspace(1) %sum, float %addend) {
  %first = atomicrmw fadd ptr addrspace(1) %sum, float %addend monotonic
  %second = atomicrmw fadd ptr addrspace(1) %sum, float 1.0 monotonic
  ret void
}
