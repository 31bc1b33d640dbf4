#pragma once

#include "runtime/graph/queue.hpp"

namespace weft {

/// With CL_COMMAND_ACQUIRE_GL_OBJECTS, copies OpenGL's objects to the memory objects that mirror
/// them. With CL_COMMAND_RELEASE_GL_OBJECTS, copies back those that changed. The bytes stay on
/// the queue's device if OpenGL draws on it, and otherwise pass through the host. If that device
/// is the context's only one, it uses buffers in place.
Ref<Command> gl_exchange_command(Queue& queue, cl_command_type type,
                                 std::span<Memory* const> objects);

} // namespace weft
