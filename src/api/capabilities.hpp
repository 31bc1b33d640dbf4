// Limits that are the same on every device, and what follows from a device's language.
#pragma once

#include "runtime/core/platform.hpp"

#include <span>
#include <string>

namespace weft {

constexpr uint64_t max_image_side = 32768;
constexpr uint64_t max_image_3d_side = 16384;
constexpr uint64_t max_image_layers = 2048;
constexpr uint64_t max_image_buffer_pixels = 1 << 28;

constexpr cl_command_queue_properties host_queue_flags =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

constexpr const char* images_feature = "__opencl_c_images";
constexpr const char* sub_groups_feature = "__opencl_c_subgroups";

std::string version_text();

std::vector<cl_name_version> platform_extensions();
std::vector<cl_name_version> extensions_of(const DeviceHandle& device);
cl_device_svm_capabilities svm_capabilities(const DeviceHandle& device);

cl_name_version name_version(std::string_view name, cl_version version);
std::string joined_names(std::span<const cl_name_version> entries);

} // namespace weft
