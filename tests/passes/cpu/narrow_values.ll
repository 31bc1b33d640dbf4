; RUN: weft-opt cpu-narrow-values %s | FileCheck %s

; CHECK-LABEL: @low_half
; CHECK: phi i32
; CHECK: mul i32
define void @low_half(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
entry:
  %own = sext i32 %x to i64
  br label %loop
loop:
  %value = phi i64 [ %own, %entry ], [ %grown, %loop ]
  %grown = mul nsw i64 %value, 77
  %more = load volatile i1, ptr %frames
  br i1 %more, label %loop, label %done
done:
  %low = trunc i64 %grown to i32
  store i32 %low, ptr %locals
  ret void
}

; CHECK-LABEL: @one_bit_more
; CHECK: phi i64
; CHECK: mul nsw i64
define void @one_bit_more(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
entry:
  %own = sext i32 %x to i64
  br label %loop
loop:
  %value = phi i64 [ %own, %entry ], [ %grown, %loop ]
  %grown = mul nsw i64 %value, 77
  %more = load volatile i1, ptr %frames
  br i1 %more, label %loop, label %done
done:
  %halved = lshr i64 %grown, 1
  %low = trunc i64 %halved to i32
  store i32 %low, ptr %locals
  ret void
}
