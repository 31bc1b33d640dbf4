; RUN: weft-opt check-mark-indices %s | FileCheck %s

%list = type { [4 x i32], [1 x i32] }

; The variable's own bounds cover the first index.
; CHECK-LABEL: @row(
; CHECK-NOT: fake.use{{.*}}%i
; CHECK: @llvm.fake.use(ptr %element, i64 %j, i64 8, i32 4, i32 1)
; CHECK-NEXT: store
define void @row(i64 %i, i64 %j) {
  %m = alloca [4 x [8 x i32]]
  %row = getelementptr [4 x [8 x i32]], ptr %m, i64 0, i64 %i
  %element = getelementptr [8 x i32], ptr %row, i64 0, i64 %j
  store i32 0, ptr %element
  ret void
}

; CHECK-LABEL: @member(
; CHECK: @llvm.fake.use(ptr %past, i64 4, i64 4, i32 4, i32 0)
; CHECK-NOT: fake.use
; CHECK: ret
define void @member(ptr %s, i64 %j) {
  %past = getelementptr %list, ptr %s, i64 0, i32 0, i64 4
  %first = load i32, ptr %past
  %last = getelementptr %list, ptr %s, i64 0, i32 0, i64 3
  %second = load i32, ptr %last
  %open = getelementptr %list, ptr %s, i64 0, i32 1, i64 %j
  %third = load i32, ptr %open
  ret void
}

; CHECK-LABEL: @flat(
; CHECK-NOT: fake.use
; CHECK: ret
define void @flat(ptr %m, i64 %j, i64 %k) {
  %element = getelementptr [8 x i32], ptr %m, i64 0, i64 %j
  %moved = getelementptr i32, ptr %element, i64 %k
  %first = load i32, ptr %moved
  %cast = load <4 x i32>, ptr %element
  ret void
}
