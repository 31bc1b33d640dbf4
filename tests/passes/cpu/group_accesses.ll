; RUN: weft-opt cpu-group-accesses %s | FileCheck %s

; CHECK-LABEL: @pairs
; CHECK: load <2 x float>
define void @pairs(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %record = getelementptr [8 x i8], ptr %locals, i32 %x
  %second = getelementptr i8, ptr %record, i64 4
  %a = load float, ptr %record
  %b = load float, ptr %second
  %sum = fadd float %a, %b
  store float %sum, ptr %frames
  ret void
}

; Each of these is contiguous across lanes already.
; CHECK-LABEL: @neighbours
; CHECK-COUNT-2: load float
define void @neighbours(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %record = getelementptr [4 x i8], ptr %locals, i32 %x
  %second = getelementptr i8, ptr %record, i64 4
  %a = load float, ptr %record
  %b = load float, ptr %second
  %sum = fadd float %a, %b
  store float %sum, ptr %frames
  ret void
}

; CHECK-LABEL: @store_between
; CHECK-COUNT-2: load float
define void @store_between(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %record = getelementptr [8 x i8], ptr %locals, i32 %x
  %second = getelementptr i8, ptr %record, i64 4
  %a = load float, ptr %record
  store float 0.0, ptr %saving
  %b = load float, ptr %second
  %sum = fadd float %a, %b
  store float %sum, ptr %frames
  ret void
}
