#include "api/entry.hpp"

#include "support/log.hpp"

#include <algorithm>

namespace weft {
namespace {

template <class T, class Base>
const Context* context_if(const Handle* handle) {
  return is_a<T>(handle) ? &static_cast<const T*>(static_cast<const Base*>(handle))->context()
                         : nullptr;
}

const Context* context_of(const Handle* handle) {
  if (is_a<Context>(handle))
    return static_cast<const Context*>(static_cast<const _cl_context*>(handle));
  for (const auto find : {context_if<Queue, _cl_command_queue>, context_if<Memory, _cl_mem>,
                          context_if<Sampler, _cl_sampler>, context_if<Program, _cl_program>,
                          context_if<Kernel, _cl_kernel>, context_if<Event, _cl_event>})
    if (const Context* const context = find(handle))
      return context;
  return nullptr;
}

} // namespace

cl_int report_failure(const Call& call) noexcept {
  const Error error = current_error();
  try {
    report_failed_call(call.name, error);
    const std::string message = fmt::format("{}: {} ({})", call.name, error.what(), error.code());
    if (const Context* const context = context_of(call.subject))
      context->report(message);
    else
      log(message);
  } catch (...) { // NOLINT(bugprone-empty-catch): with no memory for a message, the code must do
  }
  return error.code();
}

Platform& checked(cl_platform_id handle) {
  return handle ? checked<Platform>(handle, CL_INVALID_PLATFORM, "platform", "platform")
                : Platform::instance();
}

std::vector<Ref<DeviceHandle>> checked_devices(cl_uint count, const cl_device_id* handles) {
  std::vector<Ref<DeviceHandle>> devices;
  for (const cl_device_id handle : std::span(handles, count)) {
    DeviceHandle* const device = &checked(handle, "an entry of the device list");
    if (std::ranges::find(devices, device, &Ref<DeviceHandle>::get) == devices.end())
      devices.emplace_back(device);
  }
  return devices;
}

} // namespace weft
