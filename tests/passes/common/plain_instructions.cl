// RUN: weft-opt lower %s | FileCheck %s --implicit-check-not="br " --implicit-check-not="addrspace(2)"

// These built-ins have no branch and no table, which would be a mask and a gather in a vector.
// CHECK: @llvm.fma.f32
// CHECK: ret void
kernel void k(global float4* f, global uint* u) {
  const float4 x = f[0];
  f[0] = fma(x.x, x.y, mad(x.z, x.w, dot(x, x))) + sqrt(floor(x)) + clamp(min(x, 1), 0, 2);
  f[1] = exp(x.x) + tanh(x.y) + atan2(x.z, x.w) + erf(x.x) + cbrt(x.y) + native_sin(x.z) + pow(x.w, 2);
  u[0] = mul_hi(u[0], u[1]) + rotate(u[1], u[2]) + clz(u[3]) + convert_uchar_sat_rte(x.x);
}
