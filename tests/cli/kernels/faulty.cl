// Each fault is marked on its line with its kind. Both lines of a race or a barrier are marked.
#define KERNEL(name)                                                                               \
  kernel void name(global int* a, global int* input, global int* fresh, global int* part,          \
                   local int* scratch, int zero)
#define I ((int)get_global_id(0))
#define L ((int)get_local_id(0))

constant int table[4] = {1, 2, 3, 4};
typedef struct {
  int x, y;
} Pair;

int element(global int* from, int index) {
  return from[index]; // out-of-bounds
}

KERNEL(past_the_end) {
  a[I + 1] = 7; // out-of-bounds
}
KERNEL(before_the_start) {
  a[I] = input[I - 2]; // out-of-bounds
}
KERNEL(in_a_function) { a[I] = element(input, 2 * I); }
KERNEL(into_another_buffer) {
  if (I == 0)
    fresh[((long)a - (long)fresh) / 4] = 9; // out-of-bounds
}
KERNEL(into_the_parent_buffer) {
  part[I] = 1; // out-of-bounds
}
KERNEL(through_a_choice) {
  global int* p = I % 2 ? part : input;
  for (int i = 0; i < 40; ++i)
    a[I] += *p++; // out-of-bounds
}
KERNEL(wild_pointer) {
  *(global int*)(long)(16 + zero) = 1; // out-of-bounds
}
KERNEL(local_argument) {
  scratch[L + 1] = 1; // out-of-bounds
}
KERNEL(local_array) {
  local int first[32], second[128];
  second[L] = 1;
  first[L + 32 * (L == 3)] = 2; // out-of-bounds
}
KERNEL(private_array) {
  int values[4] = {0};
  int five = 5;
  values[five] = 1;    // out-of-bounds
  a[I] = values[L % 5]; // out-of-bounds
}
KERNEL(constant_array) {
  a[I] = table[L % 5]; // out-of-bounds
}
KERNEL(vector_tail) {
  a[I] = vload4(0, input + I).w; // out-of-bounds
}
KERNEL(struct_copy) {
  ((global Pair*)a)[I] = (Pair){1, 2}; // out-of-bounds
}
KERNEL(atomic_past_the_end) {
  atomic_inc(a + 64); // out-of-bounds
}
KERNEL(async_copy) {
  event_t done = async_work_group_copy(scratch, input + 40, 32, 0); // out-of-bounds
  wait_group_events(1, &done);
}

KERNEL(misaligned_scalar) {
  a[I] = *(global int*)((global char*)input + 2); // misaligned
}
KERNEL(misaligned_vector) {
  int4 v = *(global int4*)(input + 1); // misaligned
  a[I] = any(v);
}
KERNEL(misaligned_local) {
  if (L == 0)
    *(local int*)((local char*)scratch + 1) = 1; // misaligned
}
KERNEL(input_buffer) {
  input[I] = 5; // read-only-write
  a[I] = input[I];
}

KERNEL(unwritten_buffer) {
  if (I != 9)
    fresh[I] = 1;
  a[I] = fresh[I]; // uninitialised-read
}
KERNEL(unwritten_local) {
  if (get_group_id(0) == 0)
    scratch[L] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  a[I] = scratch[L]; // uninitialised-read
}
KERNEL(partly_written_word) {
  *(global char*)(fresh + I) = 1;
  a[I] = fresh[I]; // uninitialised-read
}
KERNEL(unwritten_counter) {
  atomic_inc(fresh); // uninitialised-read
}

KERNEL(lost_update) {
  if (L < 2)
    a[get_group_id(0)] = L; // data-race
}
KERNEL(missing_barrier) {
  scratch[L] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  scratch[L] = I;         // data-race
  a[I] = scratch[31 - L]; // data-race
}
KERNEL(overwritten_too_soon) {
  scratch[L] = I;
  barrier(CLK_LOCAL_MEM_FENCE);
  a[I] = scratch[1]; // data-race
  if (L == 1)
    scratch[1] = -1; // data-race
}
KERNEL(between_groups) {
  a[I] = I + 1; // data-race
  barrier(CLK_GLOBAL_MEM_FENCE);
  fresh[I] = a[63 - I]; // data-race
}
KERNEL(one_byte) {
  ((global char*)a)[I == 30 ? 2 : I] = I; // data-race
}
KERNEL(plain_against_atomic) {
  if (I == 0)
    a[0] = 0; // data-race
  barrier(CLK_GLOBAL_MEM_FENCE);
  atomic_inc(a); // data-race
}
KERNEL(wrong_barrier) {
  scratch[L] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  scratch[L] = 1; // data-race
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  a[I] = scratch[31 - L]; // data-race
}

KERNEL(early_return) {
  if (L >= 30)
    return;
  barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence
}
KERNEL(two_barriers) {
  if (L < 16)
    barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence
  else
    barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence
}
KERNEL(uneven_loop) {
  for (int i = L; i < 40; i += 32)
    barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence
}

KERNEL(divide) {
  a[I] = 100 / input[I];                   // division-by-zero
  a[I] += ((int2)(I) % (int2)(3, zero)).x; // division-by-zero
}
