#pragma once

#include <stddef.h>

#define memcpy __builtin_memcpy
#define memmove __builtin_memmove
#define memset __builtin_memset

static inline int memcmp(const void* __a, const void* __b, size_t __size) {
  const unsigned char *__left = __a, *__right = __b;
  for (size_t __i = 0; __i < __size; ++__i)
    if (__left[__i] != __right[__i])
      return __left[__i] - __right[__i];
  return 0;
}

static inline size_t strlen(const char* __text) {
  size_t __length = 0;
  while (__text[__length] != '\0')
    ++__length;
  return __length;
}
