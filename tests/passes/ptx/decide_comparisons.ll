; RUN: weft-opt ptx-decide-comparisons %s | FileCheck %s

; The largest offset is 64 * 1023 + 31.
; CHECK: store volatile i1 true
; CHECK: store volatile i1 %fits.less
; CHECK: store volatile i1 false
define ptx_kernel void @k(ptr addrspace(1) %p, i32 range(i32 0, 1024) %id) {
entry:
  %row = mul i32 %id, 64
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %offset = add i32 %row, %i
  %fits = icmp ult i32 %offset, 65504
  store volatile i1 %fits, ptr addrspace(1) %p
  %fits.less = icmp ult i32 %offset, 65503
  store volatile i1 %fits.less, ptr addrspace(1) %p
  %is.negative = icmp slt i32 %offset, 0
  store volatile i1 %is.negative, ptr addrspace(1) %p
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 32
  br i1 %more, label %loop, label %end

end:
  ret void
}
