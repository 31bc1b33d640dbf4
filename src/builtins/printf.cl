#include "library.h"

// As in artifact/launch.hpp.
typedef struct {
  uint used;
  uint capacity;
} PrintfHeader;

// Room for a record of `size` bytes, or null if the buffer is full. No work-item waits for another.
global void* __weft_reserve_printf(uint size) {
  global PrintfHeader* header = __weft_printf_buffer();
  // Once the buffer is full the count stays as it is, so that it does not wrap.
  if (atomic_load_explicit((global atomic_uint*)&header->used, memory_order_relaxed) >=
      header->capacity)
    return 0;
  const uint start = atomic_add(&header->used, size);
  if (start >= header->capacity)
    return 0;
  global uint* record = (global uint*)((global uchar*)(header + 1) + start);
  if (size <= header->capacity - start)
    return record;
  *record = 0; // The end of the records
  return 0;
}
