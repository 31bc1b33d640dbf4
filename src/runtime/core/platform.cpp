#include "runtime/core/platform.hpp"

#include "artifact/spirv_translator.hpp"

#include <algorithm>

namespace weft {

bool takes_spirv() {
  return !spirv_translator().empty();
}

// SPIR-V is the only part of 3.1 that may be missing.
cl_version opencl_version() {
  return CL_MAKE_VERSION(3, takes_spirv() ? 1 : 0, 0);
}

DeviceHandle::DeviceHandle(DeviceHandle& parent, uint32_t units,
                           std::vector<cl_device_partition_property> partition)
    : parent_(&parent), device_(parent.device().partition(units)),
      partition_(std::move(partition)) {}

bool DeviceHandle::has(std::string_view feature) const {
  const std::vector<std::string>& language = info().target.language;
  return std::ranges::find(language, feature) != language.end();
}

Platform::Platform() {
  for (std::unique_ptr<Device>& device : discover_devices())
    devices_.push_back(new DeviceHandle(std::move(device)));
}

Platform& Platform::instance() {
  static auto* const platform = new Platform;
  return *platform;
}

} // namespace weft
