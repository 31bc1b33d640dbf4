; RUN: weft-opt cpu-widen %s | FileCheck %s

; Each index reaches its update through an integer instruction, never straight from a vector.
; CHECK: bitcast <4 x i32> {{.*}} to <2 x i64>
; CHECK: call i64 asm "", "=r,0"
; CHECK: lshr i64 {{.*}}, 32
; CHECK-COUNT-3: atomicrmw add
; CHECK-NOT: atomicrmw
define void @count(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %from = getelementptr i32, ptr %frames, i32 %x
  %index = load i32, ptr %from
  %bin = getelementptr i32, ptr %locals, i32 %index
  %before = atomicrmw add ptr %bin, i32 1 syncscope("singlethread") monotonic
  ret void
}
