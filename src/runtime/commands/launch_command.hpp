#pragma once

#include "runtime/code/kernel.hpp"
#include "runtime/graph/queue.hpp"

namespace weft {

/// Takes the kernel's arguments as they are now, and compiles a variant if it must. The range is
/// valid and not empty, and all arguments are set.
Ref<Command> launch_command(Queue& queue, cl_command_type type, const Kernel& kernel,
                            LoadedKernel& loaded, const Range& range);

} // namespace weft
