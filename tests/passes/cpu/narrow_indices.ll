; RUN: weft-opt cpu-narrow-indices %s | FileCheck %s

; CHECK-LABEL: @local
; CHECK: [[INDEX:%.*]] = call i32 @weft.bounded(i32 %i, i32 8388608)
; CHECK: [[ROW:%.*]] = getelementptr [4 x i8], ptr addrspace(3) %p, i32 [[INDEX]]
; CHECK: getelementptr i8, ptr addrspace(3) [[ROW]], i64 -8
define ptr addrspace(3) @local(ptr addrspace(3) %p, i32 %i) {
  %before = add i32 %i, -2
  %wide = zext i32 %before to i64
  %address = getelementptr inbounds float, ptr addrspace(3) %p, i64 %wide
  ret ptr addrspace(3) %address
}

; Neighbours share one index, so that their loads can be merged.
; CHECK-LABEL: @neighbours
; CHECK: weft.bounded
; CHECK-NOT: weft.bounded
; CHECK: ret void
define void @neighbours(ptr addrspace(3) %p, i32 %i) {
  %next = add i32 %i, 1
  %first = getelementptr inbounds float, ptr addrspace(3) %p, i32 %i
  %second = getelementptr inbounds float, ptr addrspace(3) %p, i32 %next
  store float 0.0, ptr addrspace(3) %first
  store float 0.0, ptr addrspace(3) %second
  ret void
}

; This buffer may be large enough for an index of 2^31.
; CHECK-LABEL: @global
; CHECK: getelementptr [4 x i8], ptr addrspace(1) %p, i64 %wide
define ptr addrspace(1) @global(ptr addrspace(1) %p, i32 %i) {
  %wide = zext i32 %i to i64
  %address = getelementptr inbounds float, ptr addrspace(1) %p, i64 %wide
  ret ptr addrspace(1) %address
}

; Either term may be huge, so only their sum is bounded.
; CHECK-LABEL: @cancelling
; CHECK: [[START:%.*]] = mul i32 %row, 1024
; CHECK: [[LOW:%.*]] = trunc i64 %origin to i32
; CHECK: [[SUM:%.*]] = add i32 [[START]], [[LOW]]
; CHECK: call i32 @weft.bounded(i32 [[SUM]],
; CHECK-NOT: weft.bounded
; CHECK: ret float
define float @cancelling(ptr addrspace(3) %p, i32 %row, i64 %origin) {
  %wide = sext i32 %row to i64
  %start = getelementptr [1024 x float], ptr addrspace(3) %p, i64 %wide
  %address = getelementptr float, ptr addrspace(3) %start, i64 %origin
  %value = load float, ptr addrspace(3) %address
  ret float %value
}

; Nothing says that a pointer from memory lies in its object.
; CHECK-LABEL: @far_start
; CHECK-NOT: weft.bounded
; CHECK: ret float
define float @far_start(ptr %launch, ptr %arguments, ptr %saved, i32 %i) {
  %p = load ptr addrspace(3), ptr %saved
  %wide = sext i32 %i to i64
  %address = getelementptr float, ptr addrspace(3) %p, i64 %wide
  %value = load float, ptr addrspace(3) %address
  ret float %value
}
