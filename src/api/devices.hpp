#pragma once

#include "runtime/core/platform.hpp"

namespace weft {

/// Throws if `type` is invalid, but not if it finds none.
std::vector<Ref<DeviceHandle>> devices_of_type(cl_device_type type);

inline std::vector<cl_device_id> handles_of(std::span<const Ref<DeviceHandle>> devices) {
  std::vector<cl_device_id> handles;
  for (const Ref<DeviceHandle>& device : devices)
    handles.push_back(device->handle());
  return handles;
}

inline bool can_partition(const DeviceHandle& device) {
  return device.info().partitionable && device.info().compute_units > 1;
}

} // namespace weft
