; RUN: weft-opt cpu-frames %s | FileCheck %s

; CHECK-LABEL: @transposed
; CHECK-NOT: alloca
; CHECK: [[MINE:%.*]] = getelementptr inbounds [4 x i8], ptr {{.*}}, i32 %item
; CHECK: mul i32 {{.*}}, %frame_items
; CHECK: [[WORD:%.*]] = getelementptr inbounds i8, ptr [[MINE]]
; CHECK: store float 1.000000e+00, ptr [[WORD]]
define void @transposed(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %array = alloca [10 x float]
  %element = getelementptr float, ptr %array, i32 %y
  store float 1.0, ptr %element
  ret void
}

; CHECK-LABEL: @escaping
; CHECK: [[MINE:%.*]] = getelementptr inbounds [40 x i8], ptr {{.*}}, i32 %item
; CHECK: store ptr [[MINE]], ptr %locals
define void @escaping(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %array = alloca [10 x float]
  store ptr %array, ptr %locals
  ret void
}
