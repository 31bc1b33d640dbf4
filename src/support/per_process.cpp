#include "support/per_process.hpp"

#include "support/os/process.hpp"

namespace weft {
namespace {

uint32_t generation = 0;

[[gnu::constructor]] void count_forks() {
  on_fork(nullptr, nullptr, [] { ++generation; });
}

} // namespace

uint32_t fork_generation() {
  return generation;
}

} // namespace weft
