; RUN: weft-opt cpu-widen-two-rows %s | FileCheck %s

; Both rows use one load of the column's values, and each has a scalar of its own.
; CHECK: load <4 x float>
; CHECK-NOT: load <4 x float>
; CHECK-COUNT-2: load float
; CHECK-COUNT-2: fmul <4 x float>
define void @outer_product(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %in_column = getelementptr float, ptr %locals, i32 %x
  %column = load float, ptr %in_column
  %in_row = getelementptr float, ptr %locals, i32 %y
  %row = load float, ptr %in_row
  %product = fmul float %column, %row
  %result = getelementptr [64 x float], ptr %frames, i32 %y, i32 %x
  store float %product, ptr %result
  ret void
}
