// The rules for cl_mem_flags that buffers and images share.
#pragma once

#include "runtime/memory/memory.hpp"

namespace weft {

constexpr cl_mem_flags kernel_access_flags =
    CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;

void check_memory_flags(cl_mem_flags flags);
void check_host_pointer(cl_mem_flags flags, const void* host_ptr);
/// The flags of a view of `parent`, which may narrow its access and inherits the rest.
cl_mem_flags view_flags(const Memory& parent, cl_mem_flags flags);
/// The only property is a buffer's, which passes `wants_addresses`. An empty list is kept too.
std::vector<cl_mem_properties> checked_memory_properties(const cl_mem_properties* list,
                                                         bool* wants_addresses = nullptr);

} // namespace weft
