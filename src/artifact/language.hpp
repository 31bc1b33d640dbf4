#pragma once

#include <string>
#include <vector>

namespace weft {

/// The OpenCL C extensions (cl_*) and features (__opencl_c_*) that the front end and the built-ins
/// offer on every device.
const std::vector<std::string>& language_features();

/// The extensions of every device that add nothing to OpenCL C but their macros.
std::vector<std::string> host_extensions();

/// Likewise, those that only NVIDIA's cards have.
std::vector<std::string> nvidia_extensions();

} // namespace weft
