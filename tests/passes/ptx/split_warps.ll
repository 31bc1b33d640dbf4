; RUN: weft-opt ptx-split-warps-8 %s | FileCheck %s

define i32 @k(i32 %x) {
  ; CHECK: [[LANE:%.*]] = call i32 @__weft_sub_group_local_id()
  ; CHECK: [[OWN:%.*]] = and i32 [[LANE]], 7
  %lane = call i32 @__weft_sub_group_local_id()
  ; CHECK: [[ALL:%.*]] = call i32 @__weft_sub_group_ballot(i32 [[OWN]])
  ; CHECK: [[FIRST:%.*]] = and i32 %{{.*}}, -8
  ; CHECK: [[MOVED:%.*]] = lshr i32 [[ALL]], [[FIRST]]
  ; CHECK: [[VOTES:%.*]] = and i32 [[MOVED]], 255
  %votes = call i32 @__weft_sub_group_ballot(i32 %lane)
  ; CHECK: [[INSIDE:%.*]] = and i32 %x, 7
  ; CHECK: [[FIRST:%.*]] = and i32 %{{.*}}, -8
  ; CHECK: [[SOURCE:%.*]] = or i32 [[INSIDE]], [[FIRST]]
  ; CHECK: @__weft_sub_group_shuffle(i32 [[VOTES]], i32 [[SOURCE]])
  %moved = call i32 @__weft_sub_group_shuffle(i32 %votes, i32 %x)
  ret i32 %moved
}

declare i32 @__weft_sub_group_local_id()
declare i32 @__weft_sub_group_ballot(i32)
declare i32 @__weft_sub_group_shuffle(i32, i32)
