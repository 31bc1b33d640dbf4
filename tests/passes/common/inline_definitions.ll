; RUN: weft-opt inline-definitions %s | FileCheck %s

declare void @_Z7barrierj(i32)

; The barrier must not learn that it leaves `restrict` memory alone.
; CHECK-LABEL: define spir_kernel void @k
; CHECK-NEXT: store i32 1, ptr addrspace(1) %p, align 4{{$}}
; CHECK-NEXT: call void @_Z7barrierj(i32 2){{$}}
; CHECK-NEXT: ret void
define spir_kernel void @k(ptr addrspace(1) %p) {
  call void @outer(ptr addrspace(1) %p)
  ret void
}

define void @outer(ptr addrspace(1) %p) noinline {
  call void @inner(ptr addrspace(1) %p)
  ret void
}

define void @inner(ptr addrspace(1) noalias %p) {
  store i32 1, ptr addrspace(1) %p
  call void @_Z7barrierj(i32 2)
  ret void
}
