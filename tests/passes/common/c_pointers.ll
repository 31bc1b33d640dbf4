; RUN: weft-opt c-pointers %s | FileCheck %s

define ptr addrspace(4) @from_c(ptr addrspace(4) %p) {
  ret ptr addrspace(4) %p
}

; CHECK-LABEL: @caller
; CHECK-NEXT: [[IN:%.*]] = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
; CHECK-NEXT: [[OUT:%.*]] = call ptr addrspace(4) @from_c(ptr addrspace(4) [[IN]])
; CHECK-NEXT: addrspacecast ptr addrspace(4) [[OUT]] to ptr addrspace(1)
; A call that differs in more than spaces is left for the error message.
; CHECK-NEXT: call void @from_c(i32 1)
define ptr addrspace(1) @caller(ptr addrspace(1) %p) {
  %q = call ptr addrspace(1) @from_c(ptr addrspace(1) %p)
  call void @from_c(i32 1)
  ret ptr addrspace(1) %q
}
