; RUN: weft-opt cpu-unroll-row-walks %s | FileCheck %s

; CHECK-LABEL: @own_row
; CHECK-COUNT-5: load float
define void @own_row(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = mul i32 %x, %group_x
  %index = add i32 %row, %i
  %address = getelementptr float, ptr %locals, i32 %index
  %value = load float, ptr %address
  store float %value, ptr %frames
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %group_x
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @window
; CHECK: load float
; CHECK-NOT: load float
define void @window(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = add i32 %x, %i
  %address = getelementptr float, ptr %locals, i32 %index
  %value = load float, ptr %address
  store float %value, ptr %frames
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %group_x
  br i1 %more, label %loop, label %done
done:
  ret void
}
