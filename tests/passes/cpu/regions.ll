; RUN: weft-opt cpu-regions %s | FileCheck %s

; The shared value is saved once, the work-item's own in its frame, and the index not at all.
; CHECK-LABEL: define void @region(
; CHECK-DAG: [[SHARED:%.*]] = load i16
; CHECK-DAG: [[OWN:%.*]] = load float
; CHECK-DAG: store i16 [[SHARED]]
; CHECK-DAG: store float [[OWN]]
; CHECK-NOT: barrier
; CHECK: ret void

; CHECK-LABEL: define void @region.1(
; CHECK-DAG: mul i32 {{.*}}, 3
; CHECK-DAG: load i16
; CHECK-DAG: load float
; CHECK: ret void
define void @item(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %shared = load i16, ptr %locals
  %index = mul i32 %x, 3
  %address = getelementptr float, ptr %locals, i32 %index
  %own = load float, ptr %address
  call void @__weft_barrier()
  %scale = sitofp i16 %shared to float
  %result = fmul float %own, %scale
  store float %result, ptr %address
  ret void
}

declare void @__weft_barrier() convergent
