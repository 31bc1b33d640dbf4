; RUN: weft-opt cpu-narrow-indices %s | FileCheck %s

; CHECK-LABEL: @local
; CHECK: [[ROW:%.*]] = getelementptr [4 x i8], ptr addrspace(3) %p, i32 %i
; CHECK: getelementptr i8, ptr addrspace(3) [[ROW]], i64 -8
define ptr addrspace(3) @local(ptr addrspace(3) %p, i32 %i) {
  %before = add i32 %i, -2
  %wide = zext i32 %before to i64
  %address = getelementptr inbounds float, ptr addrspace(3) %p, i64 %wide
  ret ptr addrspace(3) %address
}

; This buffer may be large enough for an index of 2^31.
; CHECK-LABEL: @global
; CHECK: getelementptr [4 x i8], ptr addrspace(1) %p, i64 %wide
define ptr addrspace(1) @global(ptr addrspace(1) %p, i32 %i) {
  %wide = zext i32 %i to i64
  %address = getelementptr inbounds float, ptr addrspace(1) %p, i64 %wide
  ret ptr addrspace(1) %address
}
