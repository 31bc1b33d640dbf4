#pragma once

#include "runtime/memory/memory.hpp"

namespace weft {

/// With storage of its own, whatever its type.
Ref<Memory> create_empty_image(Context& context, cl_mem_flags flags, const cl_image_format& format,
                               const cl_image_desc& desc);

} // namespace weft
