; RUN: weft-opt cpu-structurise %s | FileCheck %s

; A cycle with two ways in and two ways out becomes one loop that ends at its latch.
; CHECK: store volatile i32 0
; CHECK: br label %[[HEADER:.*]]
; CHECK: [[HEADER]]:
; CHECK: br i1 {{.*}}, label %[[HEADER]], label
; CHECK-NOT: label %[[HEADER]],
; CHECK: ret void
; CHECK-NOT: ret void
define void @tangle(ptr %p, i1 %start) {
  store volatile i32 0, ptr %p
  br i1 %start, label %one, label %two
one:
  %a = load volatile i1, ptr %p
  br i1 %a, label %two, label %early
two:
  %b = load volatile i1, ptr %p
  br i1 %b, label %one, label %late
early:
  ret void
late:
  ret void
}
