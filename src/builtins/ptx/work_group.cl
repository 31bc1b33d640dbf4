// On a card shuffles are cheap, so each warp reduces its own values first.
#include "collective.h"

#define REDUCE(T, op)                                                                              \
  BUILTIN T sub_group_reduce_##op(T x);                                                            \
  BUILTIN T __weft_total_##op(T own, uint count);                                                  \
  BUILTIN T work_group_reduce_##op(T x) {                                                          \
    return __weft_total_##op(sub_group_reduce_##op(x), get_num_sub_groups());                      \
  }
FOR_ALL_OPERATIONS(REDUCE)
