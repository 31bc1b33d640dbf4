; RUN: weft-opt check-track-private %s | FileCheck %s

; CHECK-LABEL: @array(
; CHECK: [[SHADOW:%.*]] = alloca [4 x float], align 4, !nosanitize
; CHECK: @llvm.memset{{.*}}[[SHADOW]], i8 0, i64 16
; CHECK-NEXT: @llvm.lifetime.start
; CHECK: store float 1
; CHECK: [[SET:%.*]] = getelementptr i8, ptr [[SHADOW]]
; CHECK-NEXT: store i32 -1, ptr [[SET]]
; CHECK: load float
; CHECK: [[BITS:%.*]] = load i32
; CHECK-NEXT: %is_written = icmp ne i32 [[BITS]], 0
define float @array(i64 %i, i64 %j) {
  %a = alloca [4 x float]
  call void @llvm.lifetime.start.p0(ptr %a)
  %to = getelementptr float, ptr %a, i64 %i
  store float 1.0, ptr %to
  %from = getelementptr float, ptr %a, i64 %j
  %x = load float, ptr %from
  ret float %x
}

; A copy takes the shadow along, and is no read.
; CHECK-LABEL: @copy(
; CHECK: @llvm.memcpy{{.*}}(ptr %b, ptr %a
; CHECK: @llvm.memcpy{{.*}}!nosanitize
; CHECK-NOT: is_written
; CHECK: ret
define void @copy() {
  %a = alloca { i8, i32 }
  %b = alloca { i8, i32 }
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 8, i1 false)
  ret void
}

; Something else may write to it.
; CHECK-LABEL: @lost(
; CHECK-NOT: nosanitize
; CHECK: ret
define i32 @lost(ptr %elsewhere) {
  %a = alloca [4 x i32]
  store ptr %a, ptr %elsewhere
  %x = load i32, ptr %a
  ret i32 %x
}
