#pragma once

#include "runtime/core/context.hpp"

namespace weft {

/// Vector loads may run this far past the end of a block.
constexpr uint64_t readable_slack = 256;

/// Aligned to max_alignment. Throws Error(CL_MEM_OBJECT_ALLOCATION_FAILURE).
std::shared_ptr<void> allocate_host_memory(uint64_t size);

/// Host memory that serves `purpose` on every device of the context.
std::shared_ptr<void> allocate_host(const Context& context, uint64_t size,
                                    Device::HostMemory purpose);

} // namespace weft
