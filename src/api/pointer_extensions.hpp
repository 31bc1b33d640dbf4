// The entry points of cl_ext_buffer_device_address and cl_intel_global_variable_access, which
// Debian's headers lack.
#pragma once

#include "runtime/core/opencl.hpp"

extern "C" {

cl_int clSetKernelArgDevicePointerEXT(cl_kernel kernel, cl_uint index, cl_ulong value);

cl_int clEnqueueReadGlobalVariableINTEL(cl_command_queue queue, cl_program program,
                                        const char* name, cl_bool blocking, size_t size,
                                        size_t offset, void* ptr, cl_uint wait_count,
                                        const cl_event* wait_list, cl_event* event);
cl_int clEnqueueWriteGlobalVariableINTEL(cl_command_queue queue, cl_program program,
                                         const char* name, cl_bool blocking, size_t size,
                                         size_t offset, const void* ptr, cl_uint wait_count,
                                         const cl_event* wait_list, cl_event* event);
}
