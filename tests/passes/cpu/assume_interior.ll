; RUN: weft-opt cpu-assume-interior %s | FileCheck %s

; CHECK-LABEL: @clamped
; CHECK: call i1 @weft.any
; CHECK-NOT: smin
; CHECK: store i8 1, ptr %declined
define void @clamped(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %column = call i32 @llvm.smin.i32(i32 %x, i32 %group_x)
  %address = getelementptr float, ptr %locals, i32 %column
  store float 1.0, ptr %address
  ret void
}

; Nothing says how a test of data will go.
; CHECK-LABEL: @data
; CHECK-NOT: @weft.any
; CHECK: ret void
define void @data(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %address = getelementptr i32, ptr %locals, i32 %x
  %value = load i32, ptr %address
  %small = icmp slt i32 %value, 5
  br i1 %small, label %then, label %done
then:
  store volatile i32 5, ptr %address
  br label %done
done:
  ret void
}
