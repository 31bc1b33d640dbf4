#include "support/per_process.hpp"

#include <pthread.h>

namespace weft {
namespace {

uint32_t generation = 0;

[[gnu::constructor]] void count_forks() {
  pthread_atfork(nullptr, nullptr, [] { ++generation; });
}

} // namespace

uint32_t fork_generation() {
  return generation;
}

} // namespace weft
