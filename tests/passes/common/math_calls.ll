; RUN: weft-opt math-calls %s | FileCheck %s

; CHECK-LABEL: define half @f
; CHECK-COUNT-2: call float @_Z3sinf(float
; CHECK: call double @_Z4fmoddd(double %d, double 3.0
; CHECK: call double @_Z5ldexpdi(double
; CHECK: call double @llvm.sqrt.f64
; CHECK: call half @_Z12convert_halfd(double
define half @f(<2 x float> %v, double %d) {
  call <2 x float> @llvm.sin.v2f32(<2 x float> %v)
  %rest = frem double %d, 3.0
  %scaled = call double @llvm.ldexp.f64.i32(double %rest, i32 2)
  %root = call double @llvm.sqrt.f64(double %scaled)
  %narrow = fptrunc double %root to half
  ret half %narrow
}
