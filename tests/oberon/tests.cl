#include "bodies.cl"

kernel void scale(global float* values, float by) { values[get_global_id(0)] *= by; }

kernel void integers(global long* out, char c, uchar uc, short s, ushort us, int i, uint ui, long l,
                     ulong ul) {
  vstore8((long8)(c, uc, s, us, i, ui, l, ul), 0, out);
}

kernel void reals(global double* out, float f, double d, float4 v, Body body, Mass mass) {
  out[0] = f;
  out[1] = d;
  out[2] = v.w;
  out[3] = body.mass + body.number;
  out[4] = mass;
}

// The build options define these two as the types that they are in Oberon.
kernel void widen(global long* out, global const uchar* c, constant INTEGER* i,
                  global const LONGINT* l) {
  out[0] = c[1] + i[1] + l[1];
}

kernel void weigh(global Body* bodies) { bodies[get_global_id(0)].mass *= 2; }

kernel void swap_ends(global float4* values) {
  values[get_global_id(0)] = values[get_global_id(0)].wyzx;
}

kernel void number(global int* out) {
  size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  out[(z * get_global_size(1) + y) * get_global_size(0) + x] = 100 * z + 10 * y + x;
}

kernel void reverse(global float* values, local float* tile) {
  tile[get_local_id(0)] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
}

__attribute__((reqd_work_group_size(2, 1, 1))) kernel void pairs(global float* values) {
  values[get_global_id(0)] = get_local_id(0);
}

kernel void shift(write_only image2d_t to, read_only image2d_t from, sampler_t sampler) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(to, at, read_imagef(from, sampler, at + (int2)(1, 0)));
}

kernel void probe(global float* values, read_only image3d_t volume) {
  values[0] = read_imagef(volume, (int4)(2, 1, 1, 0)).w;
}

kernel void nothing() {}
