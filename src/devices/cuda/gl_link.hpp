// CUDA's way to the buffers of an OpenGL context on the same card.
#pragma once

#include "devices/cuda/driver.hpp"
#include "runtime/device.hpp"

namespace weft::cuda {

/// Whether the thread's current OpenGL context draws on this card, and no other.
bool draws_current_gl(int card);

/// Needs the card's context to be current, besides OpenGL's.
std::unique_ptr<GlLink> link_gl_buffer(ContextHandle context, uint32_t name);

} // namespace weft::cuda
