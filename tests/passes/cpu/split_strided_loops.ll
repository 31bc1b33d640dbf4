; RUN: weft-opt cpu-split-strided-loops %s | FileCheck %s

; CHECK: br label %loop.together
; CHECK: phi i32 [ %next.together, %parting ], [ %next, %loop ]
; CHECK: loop.together:
; CHECK: [[LEAVES:%.*]] = call i1 @weft.any
; CHECK: br i1 [[LEAVES]], label %parting, label %loop.together
define void @strided(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %x, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %locals
  %next = add nsw i32 %i, 64
  %more = icmp slt i32 %next, %group_x
  br i1 %more, label %loop, label %done
done:
  ret void
}
