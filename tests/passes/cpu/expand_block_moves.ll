; RUN: weft-opt cpu-expand-block-moves %s | FileCheck %s

; All loads come first, in case the blocks overlap.
; CHECK-LABEL: @short
; CHECK-COUNT-2: load i32
; CHECK-COUNT-2: store i32
; CHECK-NOT: call
define void @short(ptr %to, ptr %from) {
  call void @llvm.memmove.p0.p0.i64(ptr align 4 %to, ptr align 4 %from, i64 8, i1 false)
  ret void
}

; CHECK-LABEL: @unknown
; CHECK: icmp ne i64
; CHECK: phi i64
; CHECK: store i8
; CHECK-NOT: call
; CHECK: ret void
define void @unknown(ptr %to, i64 %length) {
  call void @llvm.memset.p0.i64(ptr %to, i8 7, i64 %length, i1 false)
  ret void
}
