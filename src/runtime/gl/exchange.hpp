#pragma once

#include "runtime/queue.hpp"

namespace weft {

/// With CL_COMMAND_ACQUIRE_GL_OBJECTS, copies OpenGL's objects to the host's copy of the memory
/// objects that mirror them. With CL_COMMAND_RELEASE_GL_OBJECTS, copies back those that changed.
Ref<Command> gl_exchange_command(Queue& queue, cl_command_type type,
                                 std::span<Memory* const> objects);

} // namespace weft
