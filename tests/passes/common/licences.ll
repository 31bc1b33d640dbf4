; RUN: weft-opt licences %s | FileCheck %s

; A constant divisor is the same in every variant; the other may become known in some.
; CHECK: fmul nnan ninf contract afn float %x, 2.5
; CHECK: fdiv nnan ninf contract afn float %{{.*}}, %y
define float @divide(float %x, float %y) {
  %first = fdiv fast float %x, 4.0
  %second = fdiv fast float %first, %y
  ret float %second
}
