; RUN: weft-opt cpu-assume-one-row %s | FileCheck %s

; CHECK-LABEL: @flat
; CHECK: [[FIRST:%.*]] = call i32 @weft.first
; CHECK: [[ROW:%.*]] = udiv i32 [[FIRST]], [[LENGTH:%.*]]
; CHECK: [[COLUMN:%.*]] = sub i32
; CHECK: icmp ult i32 [[COLUMN]], [[LENGTH]]
; CHECK: i32 [[COLUMN]], i32 [[ROW]]
define void @flat(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %row = sdiv i32 %x, %group_x
  %column = srem i32 %x, %group_x
  %place = getelementptr [64 x i32], ptr %locals, i32 %column, i32 %row
  store i32 0, ptr %place
  ret void
}

; The parts of a step may lie in several rows of the range.
; CHECK-LABEL: @two_dimensions
; CHECK-NOT: @weft.first
; CHECK: srem
define void @two_dimensions(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %id = add i32 %x, %y
  %column = srem i32 %id, %group_x
  %place = getelementptr i32, ptr %locals, i32 %column
  store i32 0, ptr %place
  ret void
}
