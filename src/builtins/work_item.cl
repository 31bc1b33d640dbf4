// Work-item functions, barriers and address spaces, on top of the primitives.
#include "library.h"

// All three are asked for, so that no primitive ever gets a dimension that is not a constant.
#define PER_DIMENSION(name, beyond)                                                                \
  BUILTIN size_t get_##name(uint dimension) {                                                      \
    const size_t x = __weft_##name(0), y = __weft_##name(1), z = __weft_##name(2);                 \
    return dimension == 0 ? x : dimension == 1 ? y : dimension == 2 ? z : beyond;                  \
  }

PER_DIMENSION(global_id, 0)
PER_DIMENSION(local_id, 0)
PER_DIMENSION(group_id, 0)
PER_DIMENSION(global_offset, 0)
PER_DIMENSION(global_size, 1)
PER_DIMENSION(local_size, 1)
PER_DIMENSION(enqueued_local_size, 1)
PER_DIMENSION(num_groups, 1)

BUILTIN uint get_work_dim(void) {
  return __weft_work_dim();
}

BUILTIN size_t get_global_linear_id(void) {
  const size_t x = __weft_global_id(0) - __weft_global_offset(0);
  const size_t y = __weft_global_id(1) - __weft_global_offset(1);
  const size_t z = __weft_global_id(2) - __weft_global_offset(2);
  return (z * __weft_global_size(1) + y) * __weft_global_size(0) + x;
}

BUILTIN size_t get_local_linear_id(void) {
  return (__weft_local_id(2) * __weft_local_size(1) + __weft_local_id(1)) * __weft_local_size(0) +
         __weft_local_id(0);
}

BUILTIN void barrier(cl_mem_fence_flags flags) {
  __weft_barrier(flags);
}

BUILTIN void work_group_barrier(cl_mem_fence_flags flags) {
  __weft_barrier(flags);
}

BUILTIN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  if (scope == memory_scope_device || scope == memory_scope_all_devices)
    atomic_work_item_fence(flags, memory_order_acq_rel, scope);
  __weft_barrier(flags);
}

// Clang calls these for to_global, to_local and to_private.
global void* __to_global(generic void* pointer) {
  return (__weft_is_local(pointer) | __weft_is_private(pointer)) ? 0 : (global void*)pointer;
}

local void* __to_local(generic void* pointer) {
  return __weft_is_local(pointer) ? (local void*)pointer : 0;
}

private
void* __to_private(generic void* pointer) {
  return __weft_is_private(pointer) ? (private void*)pointer : 0;
}

BUILTIN cl_mem_fence_flags get_fence(const generic void* pointer) {
  return __weft_is_local(pointer) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}

BUILTIN cl_mem_fence_flags get_fence(generic void* pointer) {
  return get_fence((const generic void*)pointer);
}
