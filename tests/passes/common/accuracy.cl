// RUN: weft-opt lower %s | FileCheck %s
// RUN: weft-opt lower %s -cl-fp32-correctly-rounded-divide-sqrt | FileCheck %s --check-prefix=EXACT --implicit-check-not=fpmath
// RUN: weft-opt lower %s "-cl-weft-reproducible -cl-fast-relaxed-math" | FileCheck %s --check-prefix=EXACT --implicit-check-not=fpmath

// CHECK: fdiv float {{.*}} !fpmath
// CHECK: call float @llvm.sqrt.f32({{.*}} !fpmath
// EXACT: fdiv float
// EXACT: call float @llvm.sqrt.f32
kernel void k(global float* p, float x) {
  p[0] = x > 0 ? 3 / x : 0;
  p[1] = x > 1 ? sqrt(x) : 0;
}
