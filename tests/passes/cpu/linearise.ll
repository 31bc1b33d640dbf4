; RUN: weft-opt cpu-linearise %s | FileCheck %s

; CHECK-LABEL: @divergent_if
; CHECK: [[ANY:%.*]] = call i1 @weft.any(i1 %test)
; CHECK: br i1 [[ANY]]
; CHECK: call void @weft.mask(i1 %test)
; CHECK-NEXT: store i32 1
define void @divergent_if(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %test = icmp slt i32 %x, 5
  br i1 %test, label %then, label %done
then:
  store i32 1, ptr %locals
  br label %done
done:
  ret void
}

; CHECK-LABEL: @shared_if
; CHECK-NOT: @weft.
; CHECK: br i1 %test
define void @shared_if(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %test = icmp slt i32 %y, 5
  br i1 %test, label %then, label %done
then:
  store i32 1, ptr %locals
  br label %done
done:
  ret void
}

; Each lane keeps the count of the trip in which it left.
; CHECK-LABEL: @divergent_loop
; CHECK: [[MASK:%.*]] = phi i1 [ true,
; CHECK: select i1 [[MASK]], i32 %next, i32
; CHECK: call i1 @weft.any
define void @divergent_loop(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %x
  br i1 %more, label %loop, label %done
done:
  store i32 %next, ptr %locals
  ret void
}
