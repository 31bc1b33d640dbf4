; RUN: weft-opt ptx-sum-distances %s | FileCheck %s

define ptx_kernel void @k(ptr addrspace(1) %p, i8 %a, i8 %b, i32 %x, i32 %y, i32 %sum) {
; CHECK: [[MORE:%[0-9]+]] = call i32 @llvm.nvvm.sad.ui(i32 %{{[0-9]+}}, i32 %{{[0-9]+}}, i32 %sum)
; CHECK-NEXT: store volatile i32 [[MORE]]
  %is.less = icmp ult i8 %a, %b
  %up = sub i8 %b, %a
  %down = sub i8 %a, %b
  %distance = select i1 %is.less, i8 %up, i8 %down
  %wide = zext i8 %distance to i32
  %more = add i32 %sum, %wide
  store volatile i32 %more, ptr addrspace(1) %p

; The other way round, it is the negative of a distance.
; CHECK: store volatile i8 %negative
  %negative = select i1 %is.less, i8 %down, i8 %up
  store volatile i8 %negative, ptr addrspace(1) %p

; A difference that wraps is no distance.
; CHECK: store volatile i32 %wrapped
  %difference = sub i32 %x, %y
  %wrapped = call i32 @llvm.abs.i32(i32 %difference, i1 false)
  store volatile i32 %wrapped, ptr addrspace(1) %p

; CHECK: call i32 @llvm.nvvm.sad.i(i32 %x, i32 %y, i32 0)
  %high = call i32 @llvm.smax.i32(i32 %x, i32 %y)
  %low = call i32 @llvm.smin.i32(i32 %y, i32 %x)
  %span = sub i32 %high, %low
  store volatile i32 %span, ptr addrspace(1) %p
  ret void
}
