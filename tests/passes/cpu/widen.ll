; RUN: weft-opt cpu-widen %s | FileCheck %s

; CHECK-LABEL: @reversed
; CHECK: load <4 x float>
; CHECK: shufflevector {{.*}} <i32 3, i32 2, i32 1, i32 0>
; CHECK: store <4 x float>
define void @reversed(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 range(i32 0, 4096) %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %index = sub i32 100, %x
  %from = getelementptr float, ptr %locals, i32 %index
  %value = load float, ptr %from
  %to = getelementptr float, ptr %frames, i32 %x
  store float %value, ptr %to
  ret void
}

; A vector starts at a multiple of its width, so its lanes are in one group of four.
; CHECK-LABEL: @shared_by_four
; CHECK: load float
; CHECK-NOT: load
; CHECK: store <4 x float>
define void @shared_by_four(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 range(i32 0, 4096) %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %index = lshr i32 %x, 2
  %from = getelementptr float, ptr %locals, i32 %index
  %value = load float, ptr %from
  %to = getelementptr float, ptr %frames, i32 %x
  store float %value, ptr %to
  ret void
}

; CHECK-LABEL: @usually_contiguous
; CHECK: icmp ne <4 x i32>
; CHECK: load <4 x float>
; CHECK-COUNT-4: load float
define void @usually_contiguous(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 range(i32 0, 4096) %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %index = call i32 @llvm.smin.i32(i32 %x, i32 %y)
  %bounded = call i32 @weft.bounded(i32 %index, i32 1000000)
  %from = getelementptr float, ptr %locals, i32 %bounded
  %value = load float, ptr %from
  %to = getelementptr float, ptr %frames, i32 %x
  store float %value, ptr %to
  ret void
}

; Lanes that are not running neither store nor divide by zero.
; CHECK-LABEL: @masked
; CHECK: [[MASK:%.*]] = icmp ne <4 x i64>
; CHECK: [[SAFE:%.*]] = select <4 x i1> [[MASK]], <4 x i64> {{.*}}, <4 x i64> splat (i64 1)
; CHECK: fdiv <4 x double>
; CHECK: udiv <4 x i64> %{{.*}}, [[SAFE]]
; CHECK: call void @llvm.masked.store
define void @masked(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 range(i32 0, 4096) %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %address = getelementptr i64, ptr %locals, i32 %x
  %divisor = load i64, ptr %address
  %test = icmp ne i64 %divisor, 0
  br i1 %test, label %then, label %done
then:
  %quotient = udiv i64 100, %divisor
  store i64 %quotient, ptr %address
  br label %done
done:
  ret void
}

; CHECK-LABEL: @counter
; CHECK: atomicrmw add ptr {{.*}}, i32 4
; CHECK-NOT: atomicrmw
define void @counter(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 range(i32 0, 4096) %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %ticket = atomicrmw add ptr %locals, i32 1 monotonic
  ret void
}

; The first lane may be idle, so its sum may overflow, and its index may wrap.
; CHECK-LABEL: @unbounded
; CHECK: %index = add i32
; CHECK: icmp ne <4 x i64>
define void @unbounded(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 range(i32 0, 4096) %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %odd = trunc i32 %x to i1
  br i1 %odd, label %then, label %done
then:
  %index = add nsw i32 %x, %y
  %to = getelementptr float, ptr %frames, i32 %index
  store float 1.0, ptr %to
  br label %done
done:
  ret void
}

declare i32 @weft.bounded(i32, i32) memory(none)
