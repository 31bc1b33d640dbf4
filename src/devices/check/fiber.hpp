// Stacks that a thread switches between. swapcontext would make a system call each time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace weft::check {

/// A stack that is not running, with its registers saved on it.
using Fiber = void*;

extern "C" {
/// Saves the caller in `self` and continues `other`.
void weft_switch_fiber(Fiber* self, Fiber other);
/// Saves the caller in `self` and calls `function` on an empty stack. When that returns, the fiber
/// that is then in `self` continues.
void weft_start_fiber(Fiber* self, std::byte* stack_top, void (*function)(void*), void* argument);
}

/// The stack that was given back last is taken first, so a kernel without barriers uses only one.
class Stacks {
public:
  Stacks() = default;
  ~Stacks();
  Stacks(const Stacks&) = delete;
  Stacks& operator=(const Stacks&) = delete;

  /// While none is in use. Throws std::bad_alloc.
  void reserve(uint64_t count, uint64_t bytes);

  std::byte* take() {
    std::byte* const top = free_.back();
    free_.pop_back();
    return top;
  }
  void give_back(std::byte* top) { free_.push_back(top); }

private:
  std::byte* memory_ = nullptr;
  uint64_t mapped_ = 0;
  std::vector<std::byte*> free_;
};

} // namespace weft::check
