// Stacks that a thread switches between. swapcontext would make a system call each time.
#pragma once

#include <cstddef>

namespace weft {

/// A stack that is not running, with its registers saved on it.
using Fiber = void*;

extern "C" {
/// Saves the caller in `self` and continues `other`.
void weft_switch_fiber(Fiber* self, Fiber other);
/// Saves the caller in `self` and calls `function` on an empty stack. When that returns, the fiber
/// that is then in `self` continues.
void weft_start_fiber(Fiber* self, std::byte* stack_top, void (*function)(void*), void* argument);
}

} // namespace weft
