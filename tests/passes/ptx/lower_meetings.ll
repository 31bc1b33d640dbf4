; RUN: weft-opt ptx-lower-meetings %s | FileCheck %s

; All lanes make the trips of the first loop. They vote on those of the second, and meet again after it.
; CHECK: @llvm.nvvm.shfl.sync.idx.i32(i32 -1,
; CHECK: [[LANES:%lanes.*]] = phi i32
; CHECK: @llvm.nvvm.shfl.sync.idx.i32(i32 [[LANES]],
; CHECK: @llvm.nvvm.vote.ballot.sync(i32 [[LANES]],
; CHECK: @llvm.nvvm.bar.warp.sync(i32 -1)
define ptx_kernel void @k(i32 %rounds) {
entry:
  %lane = call i32 @__weft_sub_group_local_id()
  br label %together

together:
  %i = phi i32 [ 0, %entry ], [ %next_i, %together ]
  %first = call i32 @__weft_sub_group_shuffle(i32 %lane, i32 0)
  %next_i = add i32 %i, 1
  %again = icmp slt i32 %next_i, %rounds
  br i1 %again, label %together, label %apart

apart:
  %j = phi i32 [ 0, %together ], [ %next_j, %apart ]
  %last = call i32 @__weft_sub_group_shuffle(i32 %lane, i32 31)
  %next_j = add i32 %j, 1
  %stays = icmp slt i32 %next_j, %lane
  br i1 %stays, label %apart, label %end

end:
  call void @__weft_sub_group_barrier()
  ret void
}

declare i32 @__weft_sub_group_local_id()
declare i32 @__weft_sub_group_shuffle(i32, i32)
declare void @__weft_sub_group_barrier()
