#pragma once

#include <cstdint>
#include <memory>

namespace weft {

/// Vector loads may run this far past the end of a block.
constexpr uint64_t readable_slack = 256;

/// Throws Error(CL_MEM_OBJECT_ALLOCATION_FAILURE). The alignment is at least max_alignment, and at
/// most a page.
std::shared_ptr<void> allocate_host_memory(uint64_t size, uint64_t alignment = 0);

} // namespace weft
