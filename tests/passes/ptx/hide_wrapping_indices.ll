; RUN: weft-opt ptx-hide-wrapping-indices %s | FileCheck %s

; CHECK: [[WRAPS:%.*]] = freeze i32 %wraps
; CHECK-NEXT: sext i32 [[WRAPS]]
; CHECK: [[CUT:%.*]] = freeze i8 %cut
; CHECK-NEXT: zext i8 [[CUT]]
; CHECK-NEXT: sext i32 %exact
define ptx_kernel void @k(i32 %i) {
  %wraps = add i32 %i, -2147483648
  %exact = add nsw i32 %i, 128
  %cut = trunc i32 %exact to i8
  %one = sext i32 %wraps to i64
  %two = zext i8 %cut to i64
  %three = sext i32 %exact to i64
  ret void
}
