// The functions that any part of a sub-group may call: votes, ballots and arithmetic.
#include "collective.h"

#define ACTIVE __weft_sub_group_ballot(1)

HELPER uint lanes_below(uint lane) {
  return (1UL << lane) - 1;
}

// -1 if there is none.
HELPER int highest_lane(uint lanes) {
  return 31 - (int)clz(lanes);
}

HELPER uint4 as_ballot(uint lanes) {
  return (uint4)(lanes, 0, 0, 0);
}

HELPER uint possible_lanes(uint4 ballot) {
  return ballot.x & lanes_below(LANES);
}

BUILTIN int sub_group_elect(void) {
  return ctz(ACTIVE) == LANE;
}
BUILTIN int sub_group_non_uniform_all(int predicate) {
  return __weft_sub_group_ballot(!predicate) == 0;
}
BUILTIN int sub_group_non_uniform_any(int predicate) {
  return __weft_sub_group_ballot(predicate) != 0;
}

BUILTIN uint4 sub_group_ballot(int predicate) {
  return as_ballot(__weft_sub_group_ballot(predicate));
}
BUILTIN int sub_group_inverse_ballot(uint4 ballot) {
  return ballot.x >> LANE & 1;
}
BUILTIN int sub_group_ballot_bit_extract(uint4 ballot, uint index) {
  return ballot[index / 32 % 4] >> index & 1;
}
BUILTIN uint sub_group_ballot_bit_count(uint4 ballot) {
  return popcount(possible_lanes(ballot));
}
BUILTIN uint sub_group_ballot_inclusive_scan(uint4 ballot) {
  return popcount(ballot.x & lanes_below(LANE + 1));
}
BUILTIN uint sub_group_ballot_exclusive_scan(uint4 ballot) {
  return popcount(ballot.x & lanes_below(LANE));
}
BUILTIN uint sub_group_ballot_find_lsb(uint4 ballot) {
  return ctz(possible_lanes(ballot));
}
BUILTIN uint sub_group_ballot_find_msb(uint4 ballot) {
  return highest_lane(possible_lanes(ballot));
}

BUILTIN uint4 get_sub_group_eq_mask(void) {
  return as_ballot(1U << LANE);
}
BUILTIN uint4 get_sub_group_lt_mask(void) {
  return as_ballot(lanes_below(LANE));
}
BUILTIN uint4 get_sub_group_le_mask(void) {
  return as_ballot(lanes_below(LANE + 1));
}
BUILTIN uint4 get_sub_group_ge_mask(void) {
  return as_ballot(lanes_below(LANES) & ~lanes_below(LANE));
}
BUILTIN uint4 get_sub_group_gt_mask(void) {
  return as_ballot(lanes_below(LANES) & ~lanes_below(LANE + 1));
}

#define BROADCASTS(T)                                                                              \
  BUILTIN T sub_group_non_uniform_broadcast(T x, uint lane) {                                      \
    return sub_group_shuffle(x, lane);                                                             \
  }                                                                                                \
  BUILTIN T sub_group_broadcast_first(T x) {                                                       \
    return sub_group_shuffle(x, ctz(ACTIVE));                                                      \
  }                                                                                                \
  BUILTIN int sub_group_non_uniform_all_equal(T x) {                                               \
    return sub_group_non_uniform_all(x == sub_group_broadcast_first(x));                           \
  }
FOR_SCALARS(BROADCASTS)

HELPER uint own_cluster(uint size) {
  return lanes_below(min(size, 32U)) << (LANE & -size);
}

// In a scan over `lanes`, each lane has a link to the one before it. Every step adds the value at
// the link and then takes over that lane's link, which doubles the distance.
#define ARITHMETIC(T, op)                                                                          \
  BUILTIN T __weft_scan_##op(T x, uint lanes) {                                                    \
    int link = highest_lane(lanes & lanes_below(LANE));                                            \
    for (uint reach = 1; reach < LANES; reach *= 2) {                                              \
      const uint source = link < 0 ? LANE : link;                                                  \
      const T other = sub_group_shuffle(x, source);                                                \
      x = link < 0 ? x : COMBINE_##op(other, x);                                                   \
      link = sub_group_shuffle(link, source);                                                      \
    }                                                                                              \
    return x;                                                                                      \
  }                                                                                                \
  BUILTIN T sub_group_non_uniform_scan_inclusive_##op(T x) {                                       \
    return __weft_scan_##op(x, ACTIVE);                                                            \
  }                                                                                                \
  BUILTIN T sub_group_non_uniform_scan_exclusive_##op(T x) {                                       \
    const uint lanes = ACTIVE;                                                                     \
    const int previous = highest_lane(lanes & lanes_below(LANE));                                  \
    const T before = sub_group_shuffle(__weft_scan_##op(x, lanes), previous);                      \
    return previous < 0 ? IDENTITY_##op(T) : before;                                               \
  }                                                                                                \
  BUILTIN T sub_group_clustered_reduce_##op(T x, uint size) {                                      \
    const uint lanes = ACTIVE & own_cluster(size);                                                 \
    return sub_group_shuffle(__weft_scan_##op(x, lanes), highest_lane(lanes));                     \
  }                                                                                                \
  BUILTIN T sub_group_non_uniform_reduce_##op(T x) {                                               \
    return sub_group_clustered_reduce_##op(x, 32);                                                 \
  }
FOR_ALL_OPERATIONS(ARITHMETIC)

#define LOGICAL_and(predicate, lanes) ((__weft_sub_group_ballot(!predicate) & (lanes)) == 0)
#define LOGICAL_or(predicate, lanes) ((__weft_sub_group_ballot(predicate) & (lanes)) != 0)
#define LOGICAL_xor(predicate, lanes) (popcount(__weft_sub_group_ballot(predicate) & (lanes)) & 1)

#define LOGICAL(op)                                                                                \
  BUILTIN int sub_group_non_uniform_reduce_logical_##op(int p) {                                   \
    return LOGICAL_##op(p, ~0U);                                                                   \
  }                                                                                                \
  BUILTIN int sub_group_non_uniform_scan_inclusive_logical_##op(int p) {                           \
    return LOGICAL_##op(p, lanes_below(LANE + 1));                                                 \
  }                                                                                                \
  BUILTIN int sub_group_non_uniform_scan_exclusive_logical_##op(int p) {                           \
    return LOGICAL_##op(p, lanes_below(LANE));                                                     \
  }                                                                                                \
  BUILTIN int sub_group_clustered_reduce_logical_##op(int p, uint size) {                          \
    return LOGICAL_##op(p, own_cluster(size));                                                     \
  }
LOGICAL(and)
LOGICAL(or)
LOGICAL(xor)
