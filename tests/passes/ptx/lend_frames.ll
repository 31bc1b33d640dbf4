; RUN: weft-opt ptx-finish %s | FileCheck %s

; CHECK-LABEL: define ptx_kernel void @k
; CHECK: alloca [48 x i8], align 16
define ptx_kernel void @k(ptr byval([160 x i8]) %header) {
  call void @outer()
  ret void
}

; CHECK-LABEL: define internal void @outer(ptr addrspace(5)
; CHECK-NOT: alloca
define internal void @outer() {
  %own = alloca [5 x i32]
  call void @inner(ptr %own)
  ret void
}

; CHECK-LABEL: define internal void @inner
; CHECK-NOT: alloca
; CHECK: getelementptr inbounds i8, ptr addrspace(5) %{{.*}}, i64 32
define internal void @inner(ptr %given) {
  %own = alloca <4 x i32>, align 16
  store ptr %own, ptr %given
  ret void
}
