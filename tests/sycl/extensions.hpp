// The extensions' functions, found as an application finds them.
#pragma once

#include "fixture.hpp"

#include <CL/cl_ext.h>

namespace weft::test {

template <class Function>
Function* extension(const char* name) {
  void* const address = clGetExtensionFunctionAddressForPlatform(platform(), name);
  if (!address)
    throw std::runtime_error(std::string("Weft has no function ") + name);
  return reinterpret_cast<Function*>(address);
}

#define EXT(name) weft::test::extension<decltype(name)>(#name)

template <class T = int>
T* allocate(const Session& session, cl_unified_shared_memory_type_intel type, size_t count) {
  const size_t size = count * sizeof(T);
  if (type == CL_MEM_TYPE_HOST_INTEL)
    return static_cast<T*>(EXT(clHostMemAllocINTEL)(session.context, nullptr, size, 0, Checked()));
  const auto function =
      type == CL_MEM_TYPE_DEVICE_INTEL ? EXT(clDeviceMemAllocINTEL) : EXT(clSharedMemAllocINTEL);
  return static_cast<T*>(function(session.context, session.device, nullptr, size, 0, Checked()));
}

inline cl_int copy(cl_command_queue queue, void* to, const void* from, size_t size) {
  return EXT(clEnqueueMemcpyINTEL)(queue, CL_TRUE, to, from, size, 0, nullptr, nullptr);
}

inline void set_pointer(cl_kernel kernel, cl_uint index, const void* pointer) {
  check(EXT(clSetKernelArgMemPointerINTEL)(kernel, index, pointer));
}

} // namespace weft::test
