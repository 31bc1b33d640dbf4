#include "library.h"

// As in artifact/launch.hpp.
typedef struct {
  uint used;
  uint capacity;
} PrintfHeader;

// Room for a record of `size` bytes, or null if the buffer is full.
global void* __weft_reserve_printf(uint size) {
  global PrintfHeader* header = __weft_printf_buffer();
  uint used = atomic_or(&header->used, 0);
  while (header->capacity - used >= size) {
    const uint seen = atomic_cmpxchg(&header->used, used, used + size);
    if (seen == used)
      return (global uchar*)(header + 1) + used;
    used = seen;
  }
  return 0;
}
