// One of everything that the PTX back end has to translate.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

typedef struct {
  char tag;
  float4 weights[2];
} Settings;

constant int primes[] = {2, 3, 5, 7};
global int launches;

uint depth_of(uint n, float* trail) {
  trail[n] = get_global_id(1) / (float)get_num_groups(0);
  return n < 2 ? launches : depth_of(n - 1, trail) * depth_of(n - 2, trail) + 1;
}

kernel void A7(global float* out, constant float* in, local float* scratch, Settings settings,
                   char3 bytes, double16 wide, global atomic_int* counter, global half* halves) {
  local atomic_int arrivals;
  const size_t id = get_global_id(0) + get_group_id(1) * get_enqueued_local_size(2);
  float x = in[id] * settings.weights[id & 1].y + primes[id & 3] + bytes.z + launches;
  x = exp(x) + log(x) / sin(x) + pow(x, in[1]) + atan2(x, 2) + sqrt(x) + native_cos(x) + tanh(x);
  scratch[get_local_id(0)] = x + cos(wide.sa) + convert_uchar_sat_rte(x) + halves[id] * halves[0];
  atomic_fetch_add_explicit(&arrivals, 1, memory_order_release, memory_scope_work_group);
  barrier(CLK_LOCAL_MEM_FENCE);

  float own[8] = {x};
  float* anywhere = atomic_fetch_or(counter, 1) ? (float*)scratch : (float*)own;
  uint lane = depth_of(*halves > 0 ? 5 : 2, anywhere);
#ifdef INLINE_PTX
  asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));
  asm("add.u16x2 %0, %0, %0;" : "+r"(lane));
#endif
  out[id] = anywhere[lane & 7] + (to_local(anywhere) != 0);
  if (id == 0)
    printf("%s %v3hhd\n", "bytes", bytes);
}
