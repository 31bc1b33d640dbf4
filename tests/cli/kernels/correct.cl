// Idioms that are no fault. Each leaves a result in `a` that does not depend on the schedule.
#define KERNEL(name)                                                                               \
  kernel void name(global int* a, global int* input, global int* fresh, global int* part,          \
                   local int* scratch, int zero)
#define I ((int)get_global_id(0))
#define L ((int)get_local_id(0))

typedef struct {
  char tag;
  int value;
} Padded;

global int calls = 3;

KERNEL(reduction) {
  scratch[L] = input[I];
  for (int half_size = 16; half_size > 0; half_size /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (L < half_size)
      scratch[L] += scratch[L + half_size];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  a[I] = scratch[0];
}
KERNEL(histogram) {
  scratch[L] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(scratch + I % 5);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(a + L, scratch[L]);
}
KERNEL(same_value) {
  a[0] = 1;
  scratch[0] = 7;
  a[I + (I == 0)] = scratch[0];
}
KERNEL(compare_and_swap) {
  int old;
  do
    old = a[0];
  while (atomic_cmpxchg(a, old, old + 2) != old);
}
KERNEL(last_group_sums) {
  if (L != 0)
    return;
  fresh[get_group_id(0)] = I + 1;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  if (atomic_inc(part) == 1)
    a[0] = fresh[0] + fresh[1];
}
KERNEL(padding) {
  local Padded records[32];
  records[L].tag = 1;
  records[L].value = I;
  barrier(CLK_LOCAL_MEM_FENCE);
  Padded copy = records[31 - L];
  a[I] = copy.tag + copy.value;
}
KERNEL(components) {
  local int4 vectors[16];
  local int3 triples[32];
  if (L % 2)
    vectors[L / 2].x = L;
  else
    vectors[L / 2].yz = (int2)(L, 1);
  triples[L].x = triples[L].y = triples[L].z = L;
  barrier(CLK_LOCAL_MEM_FENCE);
  int3 triple = triples[31 - L];
  a[I] = vectors[L / 2].x + vectors[L / 2].yz.y + triple.x * triple.z;
}
KERNEL(neighbouring_bytes) {
  ((global char*)fresh)[I] = I;
  ((local short*)scratch)[L] = L;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  a[I] = fresh[I / 4] + scratch[L / 2];
}
KERNEL(pointers_outside_their_object) {
  global int* beyond = input + 1000;
  global int* both[2] = {input, part};
  a[I] = beyond[I - 1000] + both[I % 2][L] + *(global int*)((long)input + 4);
}
KERNEL(unaligned_vload) { a[I] = vload3(0, input + I % 61).z + vload2(0, input + 1).x; }
KERNEL(guarded_division) { a[I] = (I != 0 ? 100 / I : -1) + (int)min(1.0f / zero, 9.0f); }
KERNEL(private_across_barriers) {
  int values[8];
  for (int i = 0; i < 8; ++i) {
    values[i] = I * i;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  a[I] = values[L % 8];
}
KERNEL(many_barriers) {
  scratch[L] = I;
  int sum = 0;
  for (int i = 0; i < 5000; ++i) {
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += scratch[31 - L];
    barrier(CLK_LOCAL_MEM_FENCE);
    scratch[L] = i;
  }
  a[I] = sum;
}
KERNEL(sub_groups) {
  scratch[L] = I;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  a[I] = scratch[L ^ 1] + sub_group_reduce_add(I) + work_group_scan_inclusive_add(I);
}
KERNEL(async_copy) {
  event_t done = async_work_group_copy(scratch, input + 32, 32, 0);
  wait_group_events(1, &done);
  a[I] = scratch[31 - L];
}
KERNEL(sub_groups_then_the_group) {
  for (int round = 0; round < 3; ++round) {
    scratch[L] = I + round;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    const int neighbour = scratch[L ^ 1];
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    scratch[L] += neighbour;
    barrier(CLK_LOCAL_MEM_FENCE);
    a[I] += scratch[31 - L];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
KERNEL(prints_nothing) {
  if (input[I] < 0)
    printf("%d\n", I);
  a[I] = 1;
}
KERNEL(generic_pointers) {
  int own = 5;
  scratch[L] = 6;
  int* choices[3] = {&own, scratch + L, input + I};
  int* p = choices[I % 3];
  a[I] = *p + 100 * (to_local(p) != 0) + 1000 * (to_private(p) != 0);
}
KERNEL(built_ins) {
  a[I] = calls + (int)(100 * sin(1e9f * I)) + (int)exp((double)L / 2);
  if (I == 3)
    printf("%s %d\n", "printed", I);
}
KERNEL(flat_pointers) {
  typedef struct {
    int values[4], count, rest[1];
  } List;
  local int tile[4][8];
  ((local int*)tile)[L] = L;
  barrier(CLK_LOCAL_MEM_FENCE);
  local int* row = tile[0];
  global List* list = (global List*)input;
  a[I] = row[31 - L] + (&tile[0][0])[L] + tile[3][7] + (&tile[1][8] - row) + list->rest[L] +
         ((global int*)list)[4] + (*(local int4*)&tile[1][4]).w;
}
void set_both(Padded* record, int number) {
  record->tag = 1;
  record->value = number;
}
Padded only_value(int number) {
  Padded record;
  record.value = number;
  return record;
}
KERNEL(partly_set_variables) {
  Padded first, second = only_value(I), both[2];
  set_both(&first, L);
  both[L % 2] = second;
  int either, unused, numbers[4];
  if (L < 5)
    either = 1;
  else
    either = 2;
  int4 v;
  v.xyz = (int3)(L);
  v *= 2;
  float whole, fraction = modf(2.5f, &whole);
  int* kept[1] = {numbers};
  kept[zero][1] = 4;
  if (I == 0)
    *(global Padded*)fresh = second;
  a[I] = first.value + both[L % 2].value + either + v.y + (int)(whole + fraction) + numbers[1];
}
KERNEL(fences_of_each_kind) {
  scratch[L] = I;
  fresh[I] = L;
  barrier(CLK_LOCAL_MEM_FENCE);
  barrier(zero + CLK_GLOBAL_MEM_FENCE);
  a[I] = scratch[31 - L] + fresh[I ^ 1];
}
KERNEL(fence_beside_a_barrier) {
  fresh[I] = L;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  barrier(CLK_LOCAL_MEM_FENCE);
  a[I] = fresh[I ^ 1];
}
