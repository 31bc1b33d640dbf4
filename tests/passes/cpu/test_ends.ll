; RUN: weft-opt cpu-widen %s | FileCheck %s

; Two tests against one bound become one of the highest lane, and one for wrapping.
; CHECK: %outside = or
; CHECK: [[LOW:%.*]] = add i32 {{.*}}, -1
; CHECK: [[HIGH:%.*]] = add i32 {{.*}}, 5
; CHECK: icmp sgt i32 [[LOW]], [[HIGH]]
; CHECK: icmp sge i32 [[HIGH]]
define void @edges(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %left = add i32 %x, -1
  %right = add i32 %x, 2
  %left_outside = icmp sge i32 %left, %group_x
  %right_outside = icmp sge i32 %right, %group_x
  %outside = or i1 %left_outside, %right_outside
  %declines = call i1 @weft.any(i1 %outside) "weft-perhaps"
  store i1 %declines, ptr %declined
  ret void
}

declare i1 @weft.any(i1)
