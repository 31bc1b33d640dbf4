// What else the application has brought into the process.
#pragma once

namespace weft {

/// Intel's, which makes OpenCL's objects on the program's behalf.
bool has_sycl_runtime();
/// oneMKL for SYCL, which works on a CPU device's memory with host code.
bool has_sycl_math_library();

} // namespace weft
