// The entry point that OpenCL 3.1 adds. Debian's headers predate it.
#pragma once

#include "runtime/core/opencl.hpp"

#ifndef CL_VERSION_3_1
extern "C" cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue queue, cl_kernel kernel,
                                                    cl_uint work_dim,
                                                    const size_t* global_work_offset,
                                                    const size_t* global_work_size,
                                                    size_t* suggested_local_work_size);
#endif
