#include "runtime/core/context.hpp"

#include "support/log.hpp"

#include <algorithm>

namespace weft {

Context::Context(std::vector<Ref<DeviceHandle>> devices,
                 std::vector<cl_context_properties> properties, Notify notify, void* user_data,
                 std::shared_ptr<SvmAllocations> svm)
    : svm(std::move(svm)), devices_(std::move(devices)), properties_(std::move(properties)),
      notify_(notify), user_data_(user_data) {
  for (const Ref<DeviceHandle>& device : devices_)
    if (!device->info().shares_host_memory)
      owners_.push_back(&device->device());
}

bool Context::contains(const DeviceHandle& device) const {
  return std::ranges::find(devices_, &device, &Ref<DeviceHandle>::get) != devices_.end();
}

bool Context::any_device_has(std::string_view feature) const {
  return std::ranges::any_of(devices_, [&](const auto& device) { return device->has(feature); });
}

uint64_t Context::max_allocation() const {
  uint64_t largest = 0;
  for (const Ref<DeviceHandle>& device : devices_)
    largest = std::max(largest, device->info().max_allocation);
  return largest;
}

Location Context::location_of(const DeviceHandle& device) const {
  const auto found = std::ranges::find(owners_, &device.device());
  return found == owners_.end() ? host_location : found - owners_.begin();
}

void Context::report(const std::string& message) const {
  log(message);
  if (notify_)
    notify_(message.c_str(), nullptr, 0, user_data_);
}

} // namespace weft
