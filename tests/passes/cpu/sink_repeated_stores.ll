; RUN: weft-opt cpu-sink-repeated-stores %s | FileCheck %s

; CHECK-LABEL: @apart
; CHECK-NOT: store
; CHECK: done:
; CHECK: br i1
; CHECK: store i32 %{{.*}}, ptr %best
define void @apart(ptr %best, ptr %in) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %place = getelementptr i1, ptr %in, i32 %i
  %is_better = load i1, ptr %place, !alias.scope !3, !noalias !4
  br i1 %is_better, label %note, label %latch
note:
  store i32 %i, ptr %best, !alias.scope !4, !noalias !3
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @overlapping
; CHECK: store i32 %i, ptr %best
; CHECK: done:
define void @overlapping(ptr %best, ptr %in) {
entry:
  br label %loop
loop:
  %i = load i32, ptr %in
  store i32 %i, ptr %best
  %more = icmp ult i32 %i, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = distinct !{!2, !0}
!3 = !{!1}
!4 = !{!2}
