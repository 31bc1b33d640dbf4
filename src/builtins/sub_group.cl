// The functions that a whole sub-group calls together, and shuffles.
#include "collective.h"

HELPER uint group_size(void) {
  return __weft_local_size(0) * __weft_local_size(1) * __weft_local_size(2);
}

BUILTIN uint get_max_sub_group_size(void) {
  return LANES;
}

BUILTIN uint get_sub_group_local_id(void) {
  return LANE;
}

BUILTIN uint get_sub_group_id(void) {
  return (uint)get_local_linear_id() / LANES;
}

BUILTIN uint get_sub_group_size(void) {
  return group_size() % LANES == 0 ? LANES : min(LANES, group_size() - get_sub_group_id() * LANES);
}

BUILTIN uint get_num_sub_groups(void) {
  return (group_size() + LANES - 1) / LANES;
}

BUILTIN uint get_enqueued_num_sub_groups(void) {
  const uint size =
      __weft_enqueued_local_size(0) * __weft_enqueued_local_size(1) * __weft_enqueued_local_size(2);
  return (size + LANES - 1) / LANES;
}

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags) {
  __weft_sub_group_barrier(flags);
}

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  if (scope == memory_scope_device || scope == memory_scope_all_devices)
    atomic_work_item_fence(flags, memory_order_acq_rel, scope);
  __weft_sub_group_barrier(flags);
}

BUILTIN int sub_group_all(int predicate) {
  return __weft_sub_group_ballot(!predicate) == 0;
}

BUILTIN int sub_group_any(int predicate) {
  return __weft_sub_group_ballot(predicate) != 0;
}

#define SHUFFLES(T, Signed, Unsigned)                                                              \
  BUILTIN T sub_group_shuffle(T x, uint lane) {                                                    \
    const ulong bits = as_##Unsigned(x);                                                           \
    ulong moved = __weft_sub_group_shuffle(bits, lane % LANES);                                    \
    if (sizeof(T) == sizeof(ulong))                                                                \
      moved |= (ulong)__weft_sub_group_shuffle(bits >> 32, lane % LANES) << 32;                    \
    return as_##T((Unsigned)moved);                                                                \
  }                                                                                                \
  BUILTIN T sub_group_broadcast(T x, uint lane) {                                                  \
    return sub_group_shuffle(x, lane);                                                             \
  }                                                                                                \
  BUILTIN T sub_group_shuffle_xor(T x, uint mask) {                                                \
    return sub_group_shuffle(x, LANE ^ mask);                                                      \
  }                                                                                                \
  BUILTIN T sub_group_shuffle_up(T x, uint delta) {                                                \
    return sub_group_shuffle(x, LANE - delta);                                                     \
  }                                                                                                \
  BUILTIN T sub_group_shuffle_down(T x, uint delta) {                                              \
    return sub_group_shuffle(x, LANE + delta);                                                     \
  }                                                                                                \
  BUILTIN T sub_group_rotate(T x, int delta) {                                                     \
    return sub_group_shuffle(x, LANE + delta);                                                     \
  }                                                                                                \
  BUILTIN T sub_group_clustered_rotate(T x, int delta, uint cluster) {                             \
    return sub_group_shuffle(x, (LANE & -cluster) | ((LANE + delta) & (cluster - 1)));             \
  }
FOR_SCALARS_WITH_BITS(SHUFFLES)

#define REDUCE_AND_SCAN(T, op)                                                                     \
  BUILTIN T sub_group_reduce_##op(T x) {                                                           \
    const uint size = get_sub_group_size();                                                        \
    for (uint distance = LANES / 2; distance != 0; distance /= 2) {                                \
      const T other = sub_group_shuffle_xor(x, distance);                                          \
      x = size == LANES || (LANE ^ distance) < size ? COMBINE_##op(x, other) : x;                  \
    }                                                                                              \
    return sub_group_shuffle(x, 0);                                                                \
  }                                                                                                \
  BUILTIN T sub_group_scan_inclusive_##op(T x) {                                                   \
    for (uint distance = 1; distance < LANES; distance *= 2) {                                     \
      const T other = sub_group_shuffle_up(x, distance);                                           \
      x = LANE >= distance ? COMBINE_##op(other, x) : x;                                           \
    }                                                                                              \
    return x;                                                                                      \
  }                                                                                                \
  BUILTIN T sub_group_scan_exclusive_##op(T x) {                                                   \
    const T before = sub_group_shuffle_up(sub_group_scan_inclusive_##op(x), 1);                    \
    return LANE == 0 ? IDENTITY_##op(T) : before;                                                  \
  }
FOR_ALL_OPERATIONS(REDUCE_AND_SCAN)
FOR_BITWISE_OPERATIONS(sub_group, BITWISE_FORMS)
