// Work-group collectives. In a scan each sub-group works alone, then their totals meet in local
// memory.
#include "collective.h"
#include "hooks.h"

#define SCRATCH(T) ((local T*)__weft_collective_scratch())

// Clang declares only some of these.
#define DECLARE_SCAN(T, op) BUILTIN T sub_group_scan_inclusive_##op(T x);
FOR_ALL_OPERATIONS(DECLARE_SCAN)

// Each function ends with a barrier, so that the next may use the scratch memory.
#define BROADCASTS(T)                                                                              \
  BUILTIN T work_group_broadcast(T value, size_t x, size_t y, size_t z) {                          \
    if ((__weft_local_id(0) == x) & (__weft_local_id(1) == y) & (__weft_local_id(2) == z))         \
      *SCRATCH(T) = value;                                                                         \
    __weft_barrier(EVERY_FENCE);                                                                   \
    value = *SCRATCH(T);                                                                           \
    __weft_barrier(EVERY_FENCE);                                                                   \
    return value;                                                                                  \
  }                                                                                                \
  BUILTIN T work_group_broadcast(T value, size_t x, size_t y) {                                    \
    return work_group_broadcast(value, x, y, 0);                                                   \
  }                                                                                                \
  BUILTIN T work_group_broadcast(T value, size_t x) {                                              \
    return work_group_broadcast(value, x, 0, 0);                                                   \
  }

// __weft_total gives the total of the first `count` sub-groups, from that of each in its last lane.
#define SCANS(T, op)                                                                               \
  BUILTIN T __weft_total_##op(T own, uint count) {                                                 \
    if (LANE == get_sub_group_size() - 1)                                                          \
      SCRATCH(T)[get_sub_group_id()] = own;                                                        \
    __weft_barrier(EVERY_FENCE);                                                                   \
    if (get_local_linear_id() == 0) {                                                              \
      T total = *SCRATCH(T);                                                                       \
      for (uint i = 1; i < get_num_sub_groups(); ++i)                                              \
        SCRATCH(T)[i] = total = COMBINE_##op(total, SCRATCH(T)[i]);                                \
    }                                                                                              \
    __weft_barrier(EVERY_FENCE);                                                                   \
    const T total = count == 0 ? IDENTITY_##op(T) : SCRATCH(T)[count - 1];                         \
    __weft_barrier(EVERY_FENCE);                                                                   \
    return total;                                                                                  \
  }                                                                                                \
  BUILTIN T work_group_scan_inclusive_##op(T x) {                                                  \
    const T own = sub_group_scan_inclusive_##op(x);                                                \
    const T earlier = __weft_total_##op(own, get_sub_group_id());                                  \
    return COMBINE_##op(earlier, own);                                                             \
  }                                                                                                \
  BUILTIN T work_group_scan_exclusive_##op(T x) {                                                  \
    const T own = sub_group_scan_inclusive_##op(x);                                                \
    const T before = sub_group_shuffle_up(own, 1);                                                 \
    const T earlier = __weft_total_##op(own, get_sub_group_id());                                  \
    return LANE == 0 ? earlier : COMBINE_##op(earlier, before);                                    \
  }

// Shuffles are dear on a CPU, so all values go to the scratch memory, in as many rounds as it
// takes. One sub-group combines each column there, and every work-item the columns' totals.
#define REDUCE(T, op)                                                                              \
  BUILTIN T work_group_reduce_##op(T x) {                                                          \
    const uint id = get_local_linear_id(), room = MAX_GROUP_SIZE / LANES;                          \
    const uint size = __weft_local_size(0) * __weft_local_size(1) * __weft_local_size(2);          \
    if (size <= room || id < room)                                                                 \
      SCRATCH(T)[id] = x;                                                                          \
    __weft_barrier(EVERY_FENCE);                                                                   \
    for (uint first = room; first < size; first += room) {                                         \
      if (id - first < room)                                                                       \
        SCRATCH(T)[id - first] = COMBINE_##op(SCRATCH(T)[id - first], x);                          \
      __weft_barrier(EVERY_FENCE);                                                                 \
    }                                                                                              \
    if (id < LANES) {                                                                              \
      T column = SCRATCH(T)[id];                                                                   \
      _Pragma("nounroll") for (uint row = LANES; row < min(size, room);                            \
                               row += LANES) if (size % LANES == 0 || row + id < size) column =    \
          COMBINE_##op(column, SCRATCH(T)[row + id]);                                              \
      SCRATCH(T)[id] = column;                                                                     \
    }                                                                                              \
    __weft_barrier(EVERY_FENCE);                                                                   \
    x = *SCRATCH(T);                                                                               \
    for (uint column = 1; column < min(size, LANES); ++column)                                     \
      x = COMBINE_##op(x, SCRATCH(T)[column]);                                                     \
    __weft_barrier(EVERY_FENCE);                                                                   \
    return x;                                                                                      \
  }

FOR_SCALARS(BROADCASTS)
FOR_ALL_OPERATIONS(REDUCE)
FOR_ALL_OPERATIONS(SCANS)
FOR_BITWISE_OPERATIONS(work_group, BITWISE_FORMS)

BUILTIN int work_group_all(int predicate) {
  return __weft_total_min(sub_group_all(predicate), get_num_sub_groups());
}

BUILTIN int work_group_any(int predicate) {
  return __weft_total_max(sub_group_any(predicate), get_num_sub_groups());
}
