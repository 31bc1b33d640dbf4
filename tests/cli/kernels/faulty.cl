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

typedef struct {
  int values[4], count;
} List;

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

KERNEL(into_the_next_row) {
  local int tile[4][8];
  tile[L / 8][L % 8] = L;
  barrier(CLK_LOCAL_MEM_FENCE);
  a[I] = tile[0][L % 9]; // out-of-bounds
}
KERNEL(into_the_row_before) {
  global int(*rows)[8] = (global int(*)[8])input;
  a[I] = rows[1][L % 8 - 1]; // out-of-bounds
}
KERNEL(into_the_next_member) {
  List list = {0};
  list.values[L % 5] = 1; // out-of-bounds
  a[I] = list.count;
}
KERNEL(member_of_an_element) {
  global List* lists = (global List*)a;
  atomic_inc(&lists[1].values[4 + zero]); // out-of-bounds
}
KERNEL(constant_index) {
  int square[2][2] = {0};
  a[I] = square[0][2]; // out-of-bounds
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

KERNEL(unset_variable) {
  int sum;
  for (int i = 0; i < L; ++i)
    sum += i; // uninitialised-read
  a[I] = 0 * zero + (L == 99 ? sum : 0);
}
KERNEL(unset_element) {
  int values[8];
  for (int i = 0; i < 7; ++i)
    values[i] = i;
  a[I] = values[L % 8]; // uninitialised-read
}
void set_if_odd(int* result, int number) {
  if (number % 2)
    *result = number;
}
KERNEL(unset_by_a_function) {
  int result;
  set_if_odd(&result, I);
  a[I] = result; // uninitialised-read
}
KERNEL(unset_in_a_later_trip) {
  for (int i = 0; i < 2; ++i) {
    int kept[2];
    if (i == 0)
      kept[L % 2] = 1;
    a[I] += kept[L % 2]; // uninitialised-read
  }
}
KERNEL(unset_member_of_a_copy) {
  Pair pair;
  pair.x = 1;
  Pair copy = pair;
  a[I] = copy.x;
  a[I] += copy.y; // uninitialised-read
}
KERNEL(unset_component) {
  int4 v;
  v.xy = (int2)(1, 2);
  a[I] = v.z; // uninitialised-read
}
KERNEL(unset_struct) {
  Pair pair;
  if (I < 32)
    ((global Pair*)a)[I] = pair; // uninitialised-read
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

KERNEL(local_fence_missing) {
  scratch[L] = I; // data-race
  barrier(CLK_GLOBAL_MEM_FENCE);
  a[I] = scratch[31 - L]; // data-race
}
KERNEL(global_fence_missing) {
  fresh[I] = I; // data-race
  barrier(CLK_LOCAL_MEM_FENCE);
  a[I] = fresh[I ^ 1]; // data-race
}
__attribute__((intel_reqd_sub_group_size(8))) KERNEL(another_sub_group) {
  for (int round = 0; round < 2; ++round) {
    scratch[L] = I; // data-race
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    a[I] = scratch[round == 0 ? L ^ 1 : L % 2]; // data-race
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
KERNEL(pointers_in_an_array) {
  local int other[32];
  local int* sides[2] = {scratch, other};
  sides[zero + 1][L / 2] = I; // data-race
}
KERNEL(no_fence_in_a_sub_group) {
  scratch[L] = I; // data-race
  sub_group_barrier(0);
  a[I] = scratch[L ^ 1]; // data-race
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
