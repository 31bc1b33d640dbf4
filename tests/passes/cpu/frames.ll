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

; Two arrays that one parameter can point to are transposed as one, after a word for null.
; CHECK-LABEL: @caller
; CHECK-NOT: alloca
; CHECK: select i1 %first, i32 4, i32 44
; CHECK: call void @helper({{.*}}, ptr null)
define void @caller(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %one = alloca [10 x float]
  %two = alloca [10 x float]
  %first = icmp eq i32 %y, 0
  %either = select i1 %first, ptr %one, ptr %two
  call void @helper(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z, ptr %either)
  call void @helper(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z, ptr null)
  ret void
}

; CHECK-LABEL: define void @helper
; CHECK: ptrtoint ptr %p to i32
; CHECK: mul i32 {{.*}}, %frame_items
define void @helper(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z, ptr %p) {
  store float 1.0, ptr %p
  ret void
}
