#pragma once

#include "runtime/core/opencl.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace weft {

/// Zero if the specification knows no such format.
uint32_t pixel_size(cl_image_format format);

/// The same on every device, since one sampler serves them all.
std::vector<cl_image_format> supported_formats(cl_mem_object_type type, cl_mem_flags flags);

/// One pixel of a supported format. The colour is four floats or integers, as the format asks, or
/// one float for a depth.
std::array<std::byte, 16> pack_pixel(cl_image_format format, const void* colour);

} // namespace weft
