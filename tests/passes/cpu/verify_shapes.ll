; RUN: weft-opt cpu-widen %s | FileCheck %s

; With claims on, an exact value is also computed as a plain vector, and the two are compared.
; CHECK-DAG: [[BASE:%.*]] = mul i32 %{{.*}}, 3
; CHECK-DAG: [[SPREAD:%.*]] = add <4 x i32> {{.*}}, <i32 0, i32 3, i32 6, i32 9>
; CHECK-DAG: [[PLAIN:%.*]] = mul <4 x i32> {{.*}}, splat (i32 3)
; CHECK: icmp eq <4 x i32> [[PLAIN]], [[SPREAD]]
; CHECK: call void @__weft_claim
define void @tripled(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 range(i32 0, 4096) %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %value = mul i32 %x, 3
  store i32 %value, ptr %locals
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"weft.claims", i32 1}
