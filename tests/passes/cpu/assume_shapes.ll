; RUN: weft-opt cpu-assume-shapes,cpu-widen %s | FileCheck %s

; After the test, the remainders are consecutive and need no scatter.
; CHECK: icmp eq <4 x i32>
; CHECK-NOT: scatter
; CHECK-DAG: store <4 x float>
; CHECK-DAG: store i8 1, ptr
define void @wrapped(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %column = urem i32 %x, %group_x
  %address = getelementptr float, ptr %locals, i32 %column
  store float 1.0, ptr %address
  ret void
}
