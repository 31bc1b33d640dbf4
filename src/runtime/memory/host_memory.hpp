#pragma once

#include "runtime/core/context.hpp"

namespace weft {

/// Aligned to max_alignment. Throws Error(CL_MEM_OBJECT_ALLOCATION_FAILURE).
std::shared_ptr<void> allocate_host_memory(uint64_t size);

/// Host memory that serves `purpose` on every device of the context.
std::shared_ptr<void> allocate_host(const Context& context, uint64_t size,
                                    Device::HostMemory purpose);

} // namespace weft
