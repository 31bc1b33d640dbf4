; RUN: weft-opt cpu-split-vectors %s | FileCheck %s

; CHECK-LABEL: @halves
; CHECK-NOT: <2 x
; CHECK: ret i32
define i32 @halves(ptr %p, i32 %bits) {
  %first = load <2 x i16>, ptr %p
  %second = bitcast i32 %bits to <2 x i16>
  %sum = add <2 x i16> %first, %second
  %result = bitcast <2 x i16> %sum to i32
  ret i32 %result
}
