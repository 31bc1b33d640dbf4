; RUN: weft-opt cpu-split-reductions %s | FileCheck %s

; There is room for two sums.
; CHECK-LABEL: @reads_only
; CHECK: loop:
; CHECK-COUNT-2: mul i32
; CHECK-NOT: mul i32
; CHECK: loop.share:
; CHECK-COUNT-2: mul i32
; CHECK-NOT: mul i32
define void @reads_only(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s0 = phi i32 [ %x, %entry ], [ %t0, %loop ]
  %s1 = phi i32 [ %x, %entry ], [ %t1, %loop ]
  %s2 = phi i32 [ %x, %entry ], [ %t2, %loop ]
  %s3 = phi i32 [ %x, %entry ], [ %t3, %loop ]
  %t0 = mul i32 %s0, 3
  %t1 = mul i32 %s1, 5
  %t2 = mul i32 %s2, 7
  %t3 = mul i32 %s3, 9
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %group_x
  br i1 %more, label %loop, label %done
done:
  store volatile i32 %t0, ptr %locals
  store volatile i32 %t1, ptr %locals
  store volatile i32 %t2, ptr %locals
  store volatile i32 %t3, ptr %locals
  ret void
}

; CHECK-LABEL: @writes
; CHECK-NOT: loop.share
define void @writes(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s0 = phi i32 [ %x, %entry ], [ %t0, %loop ]
  %s1 = phi i32 [ %x, %entry ], [ %t1, %loop ]
  %s2 = phi i32 [ %x, %entry ], [ %t2, %loop ]
  %s3 = phi i32 [ %x, %entry ], [ %t3, %loop ]
  %t0 = mul i32 %s0, 3
  %t1 = mul i32 %s1, 5
  %t2 = mul i32 %s2, 7
  %t3 = mul i32 %s3, 9
  store i32 %i, ptr %frames
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %group_x
  br i1 %more, label %loop, label %done
done:
  store volatile i32 %t0, ptr %locals
  store volatile i32 %t1, ptr %locals
  store volatile i32 %t2, ptr %locals
  store volatile i32 %t3, ptr %locals
  ret void
}
