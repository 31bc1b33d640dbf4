// RUN: weft-opt join %s | FileCheck %s --implicit-check-not=load --implicit-check-not=store --implicit-check-not=fma --implicit-check-not=phi

// One guard, one load and one store are left. The product is hidden from the sum.
// CHECK: icmp slt
// CHECK: load float
// CHECK: fmul
// CHECK: xor i32
// CHECK: fadd
// CHECK: store float
kernel void square(global float* z, global float* temporary, int n) {
  int i = get_global_id(0);
  if (i < n) {
    float x = z[i];
    temporary[i] = x * x;
  }
}

kernel void stride_up(global float* z, global float* temporary, int n) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0))
    z[i] = temporary[i] + 1;
}
