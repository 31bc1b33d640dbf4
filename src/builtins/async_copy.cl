// The work-items of a group share each copy and do it at once; waiting is a barrier.
#include "library.h"

// Neighbouring work-items take neighbouring components. `count` is of vectors with `width` of them.
#define COPY(T, To, From)                                                                          \
  BUILTIN void __weft_copy(To T* to, size_t to_stride, const From T* from, size_t from_stride,     \
                           size_t count, uint width) {                                             \
    const size_t step = __weft_local_size(0) * __weft_local_size(1) * __weft_local_size(2);        \
    for (size_t i = get_local_linear_id(); i < count * width; i += step) {                         \
      const size_t whole = i & -(size_t)width;                                                     \
      to[i + whole * (to_stride - 1)] = from[i + whole * (from_stride - 1)];                       \
    }                                                                                              \
  }
FOR_SCALARS(COPY, local, global)
FOR_SCALARS(COPY, global, local)

#define COPIES(V, T)                                                                               \
  BUILTIN event_t async_work_group_strided_copy(local V* to, const global V* from, size_t count,   \
                                                size_t stride, event_t event) {                    \
    __weft_copy((local T*)to, 1, (const global T*)from, stride, count, sizeof(V) / sizeof(T));     \
    return event;                                                                                  \
  }                                                                                                \
  BUILTIN event_t async_work_group_strided_copy(global V* to, const local V* from, size_t count,   \
                                                size_t stride, event_t event) {                    \
    __weft_copy((global T*)to, stride, (const local T*)from, 1, count, sizeof(V) / sizeof(T));     \
    return event;                                                                                  \
  }                                                                                                \
  BUILTIN event_t async_work_group_copy(local V* to, const global V* from, size_t count,           \
                                        event_t event) {                                           \
    return async_work_group_strided_copy(to, from, count, 1, event);                               \
  }                                                                                                \
  BUILTIN event_t async_work_group_copy(global V* to, const local V* from, size_t count,           \
                                        event_t event) {                                           \
    return async_work_group_strided_copy(to, from, count, 1, event);                               \
  }                                                                                                \
  BUILTIN void prefetch(const global V* pointer, size_t count) {}

#define VECTOR_COPIES(N, T) COPIES(T##N, T)
#define COPIES_OF_EACH_WIDTH(T) COPIES(T, T) FOR_VECTOR_WIDTHS(VECTOR_COPIES, T)
FOR_SCALARS(COPIES_OF_EACH_WIDTH)

BUILTIN void wait_group_events(int count, private event_t* events) {
  __weft_barrier(EVERY_FENCE);
}

BUILTIN void wait_group_events(int count, generic event_t* events) {
  __weft_barrier(EVERY_FENCE);
}
