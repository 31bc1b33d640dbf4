// Contexts.
#include "api/devices.hpp"
#include "api/entry.hpp"
#include "api/info.hpp"

using namespace weft;

namespace {

std::vector<cl_context_properties> checked_properties(const cl_context_properties* list) {
  return read_properties(list, CL_INVALID_PROPERTY, [](intptr_t name, intptr_t value) {
    if (name == CL_CONTEXT_PLATFORM)
      require(reinterpret_cast<cl_platform_id>(value) == Platform::instance().handle(),
              CL_INVALID_PLATFORM, "CL_CONTEXT_PLATFORM is not Weft");
    else
      require(name == CL_CONTEXT_INTEROP_USER_SYNC && (value == CL_TRUE || value == CL_FALSE),
              CL_INVALID_PROPERTY, "property {:#x} with value {:#x} is not supported", name, value);
  });
}

/// There is no context yet whose callback could name the cause, as of a driver that is too old.
void start_devices(std::span<const Ref<DeviceHandle>> devices, Context::Notify notify,
                   void* user_data) {
  try {
    for (const Ref<DeviceHandle>& device : devices)
      device->info();
  } catch (const Error& error) {
    if (notify)
      notify(error.what(), nullptr, 0, user_data);
    throw;
  }
}

} // namespace

cl_context clCreateContext(const cl_context_properties* properties, cl_uint num_devices,
                           const cl_device_id* devices, Context::Notify pfn_notify, void* user_data,
                           cl_int* errcode_ret) {
  return entry(nullptr, errcode_ret, [&] {
    auto kept = checked_properties(properties);
    require(devices && num_devices > 0, CL_INVALID_VALUE, "devices is empty");
    check_optional_callback(pfn_notify, user_data);
    auto members = checked_devices(num_devices, devices);
    start_devices(members, pfn_notify, user_data);
    return make<Context>(std::move(members), std::move(kept), pfn_notify, user_data);
  });
}

cl_context clCreateContextFromType(const cl_context_properties* properties,
                                   cl_device_type device_type, Context::Notify pfn_notify,
                                   void* user_data, cl_int* errcode_ret) {
  return entry(nullptr, errcode_ret, [&] {
    auto kept = checked_properties(properties);
    check_optional_callback(pfn_notify, user_data);
    auto members = devices_of_type(device_type);
    require(!members.empty(), CL_DEVICE_NOT_FOUND, "there is no device of type {:#x}", device_type);
    start_devices(members, pfn_notify, user_data);
    return make<Context>(std::move(members), std::move(kept), pfn_notify, user_data);
  });
}

cl_int clRetainContext(cl_context context) {
  return entry(context, [&] { retain_for_application(checked(context)); });
}

cl_int clReleaseContext(cl_context context) {
  return entry(context, [&] { release_for_application(checked(context)); });
}

cl_int clGetContextInfo(cl_context handle, cl_context_info param_name, size_t size, void* value,
                        size_t* size_ret) {
  return entry(handle, [&] {
    const Context& context = checked(handle);
    const InfoWriter info(size, value, size_ret);
    switch (param_name) {
    case CL_CONTEXT_REFERENCE_COUNT:
      return info.put<cl_uint>(context.references());
    case CL_CONTEXT_NUM_DEVICES:
      return info.put<cl_uint>(context.devices().size());
    case CL_CONTEXT_DEVICES:
      return info.list(handles_of(context.devices()));
    case CL_CONTEXT_PROPERTIES:
      return info.list(context.properties());
    default:
      unknown_query(param_name);
    }
  });
}

cl_int clSetContextDestructorCallback(cl_context context,
                                      void(CL_CALLBACK* pfn_notify)(cl_context, void*),
                                      void* user_data) {
  return entry(context, [&] {
    Context& target = checked(context);
    require_callback(pfn_notify);
    target.destructor_callbacks.add([=] { pfn_notify(context, user_data); });
  });
}
