; RUN: weft-opt cpu-take-turns %s | FileCheck %s

; A later round goes on in the loop, with the %sum that was saved at the pause.
; CHECK: switch i32 %{{.*}}, label %leave [
; CHECK-NEXT: i32 1, label %resume
; CHECK: save:
; CHECK-DAG: store i32 %sum
; CHECK-DAG: store i8 %{{.*}}, ptr %declined
; CHECK: resume:
; CHECK: load i32
define void @waits(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
entry:
  %sum = add i32 %x, %y
  br label %loop
loop:
  %flag = load atomic i32, ptr %locals monotonic, align 4
  %is_set = icmp ne i32 %flag, 0
  br i1 %is_set, label %done, label %loop
done:
  store i32 %sum, ptr %locals
  ret void
}
