#pragma once

#include <stddef.h>

static inline int abs(int __x) {
  return __builtin_abs(__x);
}

static inline long labs(long __x) {
  return __builtin_labs(__x);
}

static inline long long llabs(long long __x) {
  return __builtin_llabs(__x);
}
