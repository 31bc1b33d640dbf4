// What a device says about the SPIR-V that it takes.
#pragma once

#include "runtime/core/platform.hpp"

#include <string>

namespace weft {

/// Empty without a translator.
std::vector<cl_name_version> spirv_versions();
std::string spirv_versions_text();

std::vector<const char*> spirv_instruction_sets();
std::vector<const char*> spirv_extensions(const DeviceHandle& device);
std::vector<cl_uint> spirv_capabilities(const DeviceHandle& device);

} // namespace weft
