#pragma once

#include "runtime/code/kernel.hpp"
#include "runtime/graph/queue.hpp"

namespace weft {

/// Zeros if the last group of some dimension is partial.
std::array<uint32_t, 3> size_of_every_group(const Range& range);

/// Takes the kernel's arguments as they are now, and compiles a variant if it must. The range is
/// valid and not empty, and all arguments are set.
Ref<Command> launch_command(Queue& queue, cl_command_type type, const Kernel& kernel,
                            LoadedKernel& loaded, const Range& range);

} // namespace weft
