// CUDA's way to the objects of an OpenGL context on the same card.
#pragma once

#include "devices/cuda/pixel_mover.hpp"

namespace weft::cuda {

/// Whether the thread's current OpenGL context draws on this card, and no other.
bool draws_current_gl(int card);

// As Device's methods of these names. The card's context must be current, besides OpenGL's.
std::unique_ptr<GlLink> link_gl_buffer(ContextHandle context, uint32_t name, uint64_t offset,
                                       uint64_t size);
std::unique_ptr<GlLink> link_gl_plane(ContextHandle context, uint32_t name, uint32_t target,
                                      const GlPlane& plane, PixelMover& mover);

} // namespace weft::cuda
