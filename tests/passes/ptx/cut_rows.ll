; RUN: weft-opt ptx-cut-rows-of-6400 %s | FileCheck %s

declare i32 @weft.item.x()

; CHECK: [[X:%[0-9]+]] = call range(i32 0, 100) i32 @weft.item.x()
; CHECK: [[Y:%[0-9]+]] = call range(i32 0, 64) i32 @weft.item.y()
; CHECK: [[ROW:%[0-9]+]] = mul nuw nsw i32 [[Y]], 100
; CHECK: [[FLAT:%[0-9]+]] = add nuw nsw i32 [[ROW]], [[X]]
; CHECK: %other = urem i32 [[FLAT]], 3
; CHECK: store i32 [[X]],
; CHECK: store i32 [[Y]],
define ptx_kernel void @k(ptr addrspace(1) %p) {
  %i = call i32 @weft.item.x()
  %x = srem i32 %i, 100
  %y = udiv i32 %i, 100
  %other = urem i32 %i, 3
  store i32 %x, ptr addrspace(1) %p
  store i32 %y, ptr addrspace(1) %p
  store i32 %other, ptr addrspace(1) %p
  ret void
}
