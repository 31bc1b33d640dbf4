#pragma once

#include "runtime/core/object.hpp"
#include "runtime/device/device.hpp"

#include <string_view>
#include <vector>

namespace weft {

bool takes_spirv();
/// Of the platform and every device.
cl_version opencl_version();

/// A device or a sub-device, as the application sees it.
class DeviceHandle : public Object<_cl_device_id, Tag::device> {
public:
  explicit DeviceHandle(std::unique_ptr<Device> device) : device_(std::move(device)) {}
  DeviceHandle(DeviceHandle& parent, uint32_t units,
               std::vector<cl_device_partition_property> partition);

  Device& device() const { return *device_; }
  const DeviceInfo& info() const { return device_->info(); }
  /// Whether the device's OpenCL C has an extension or an __opencl_c_* feature.
  bool has(std::string_view feature) const;

  DeviceHandle* parent() const { return parent_.get(); }
  const std::vector<cl_device_partition_property>& partition() const { return partition_; }

private:
  Ref<DeviceHandle> parent_;
  std::unique_ptr<Device> device_;
  std::vector<cl_device_partition_property> partition_;
};

class Platform : public Object<_cl_platform_id, Tag::platform> {
public:
  static Platform& instance();

  /// The default one first.
  const std::vector<DeviceHandle*>& devices() const { return devices_; }

private:
  Platform();

  std::vector<DeviceHandle*> devices_;
};

} // namespace weft
