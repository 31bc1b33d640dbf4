// The work-items of a group share each copy and do it at once; waiting is a barrier.
#include "library.h"

#define FOR_EACH_OWN(i, count)                                                                     \
  for (size_t i = get_local_linear_id(); i < count;                                                \
       i += __weft_local_size(0) * __weft_local_size(1) * __weft_local_size(2))

// `Stored` has the size of T. A vector of three is copied as one of four.
#define COPIES(T, Stored)                                                                          \
  BUILTIN event_t async_work_group_strided_copy(local T* to, const global T* from, size_t count,   \
                                                size_t stride, event_t event) {                    \
    FOR_EACH_OWN(i, count)((local Stored*)to)[i] = ((const global Stored*)from)[i * stride];       \
    return event;                                                                                  \
  }                                                                                                \
  BUILTIN event_t async_work_group_strided_copy(global T* to, const local T* from, size_t count,   \
                                                size_t stride, event_t event) {                    \
    FOR_EACH_OWN(i, count)((global Stored*)to)[i * stride] = ((const local Stored*)from)[i];       \
    return event;                                                                                  \
  }                                                                                                \
  BUILTIN event_t async_work_group_copy(local T* to, const global T* from, size_t count,           \
                                        event_t event) {                                           \
    return async_work_group_strided_copy(to, from, count, 1, event);                               \
  }                                                                                                \
  BUILTIN event_t async_work_group_copy(global T* to, const local T* from, size_t count,           \
                                        event_t event) {                                           \
    return async_work_group_strided_copy(to, from, count, 1, event);                               \
  }                                                                                                \
  BUILTIN void prefetch(const global T* pointer, size_t count) {}

#define COPIES_OF_EACH_WIDTH(T)                                                                    \
  COPIES(T, T)                                                                                     \
  COPIES(T##2, T##2) COPIES(T##3, T##4) COPIES(T##4, T##4) COPIES(T##8, T##8) COPIES(T##16, T##16)
FOR_SCALARS(COPIES_OF_EACH_WIDTH)

BUILTIN void wait_group_events(int count, private event_t* events) {
  __weft_barrier();
}

BUILTIN void wait_group_events(int count, generic event_t* events) {
  __weft_barrier();
}
