; RUN: weft-opt guard-divisions %s | FileCheck %s

; CHECK-LABEL: @unsigned
; CHECK: [[SAFE:%.*]] = call i32 @llvm.umax.i32(i32 {{.*}}, i32 1)
; CHECK: udiv i32 %a, [[SAFE]]
define i32 @unsigned(i32 %a, i32 %b) {
  %q = udiv i32 %a, %b
  ret i32 %q
}

; The divisor's test leaves the dividend out, so a shared divisor stays shared.
; CHECK-LABEL: @signed(i32 %a, i32 %b)
; CHECK-NOT: i32 %a
; CHECK: [[SAFE:%.*]] = select i1 {{.*}}, i32 1, i32
; CHECK: srem i32 %a, [[SAFE]]
define i32 @signed(i32 %a, i32 %b) {
  %q = srem i32 %a, %b
  ret i32 %q
}

; CHECK-LABEL: @constant
; CHECK-NEXT: sdiv i32 %a, 7
define i32 @constant(i32 %a) {
  %q = sdiv i32 %a, 7
  ret i32 %q
}
