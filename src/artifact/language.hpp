#pragma once

#include <string>
#include <vector>

namespace weft {

/// The OpenCL C extensions (cl_*) and features (__opencl_c_*) that the front end and the built-ins
/// offer on every device.
const std::vector<std::string>& language_features();

} // namespace weft
