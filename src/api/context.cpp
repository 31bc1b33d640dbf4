// Contexts.
#include "api/devices.hpp"
#include "api/entry.hpp"
#include "api/info.hpp"
#include "runtime/gl/bridge.hpp"
#include "runtime/memory/svm.hpp"
#include "runtime/races/order.hpp"

#include <CL/cl_gl.h>

using namespace weft;

namespace {

struct Properties {
  std::vector<cl_context_properties> list;
  void* gl_context = nullptr;
  void* egl_display = nullptr;
  void* glx_display = nullptr;
};

Properties checked_properties(const cl_context_properties* list,
                              cl_int unknown_code = CL_INVALID_PROPERTY) {
  Properties found;
  bool user_sync = false;
  found.list = read_properties(list, unknown_code, [&](intptr_t name, intptr_t value) {
    void* const pointer = reinterpret_cast<void*>(value);
    switch (name) {
    case CL_CONTEXT_PLATFORM:
      return require(pointer == Platform::instance().handle(), CL_INVALID_PLATFORM,
                     "CL_CONTEXT_PLATFORM is not Weft");
    case CL_CONTEXT_INTEROP_USER_SYNC:
      user_sync = true;
      return require(value == CL_TRUE || value == CL_FALSE, unknown_code,
                     "CL_CONTEXT_INTEROP_USER_SYNC is {}, not a cl_bool", value);
    case CL_GL_CONTEXT_KHR:
      found.gl_context = pointer;
      return;
    case CL_EGL_DISPLAY_KHR:
      found.egl_display = pointer;
      return;
    case CL_GLX_DISPLAY_KHR:
      found.glx_display = pointer;
      return;
    case CL_WGL_HDC_KHR:
    case CL_CGL_SHAREGROUP_KHR:
      return require(!pointer, CL_INVALID_OPERATION, "Weft reaches OpenGL through EGL or GLX only");
    default:
      throw Error::unknown(unknown_code, fmt::format("property {:#x} is not supported", name));
    }
  });
  require(!found.egl_display || !found.glx_display, CL_INVALID_OPERATION,
          "properties has both an EGL and a GLX display");
  require(!user_sync || !found.gl_context, unknown_code,
          "CL_CONTEXT_INTEROP_USER_SYNC does not go with CL_GL_CONTEXT_KHR");
  return found;
}

std::shared_ptr<GlContext> share_with_gl(const Properties& properties) {
  require(properties.gl_context && (properties.egl_display || properties.glx_display),
          CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
          "properties needs CL_GL_CONTEXT_KHR, and CL_EGL_DISPLAY_KHR or CL_GLX_DISPLAY_KHR");
  return properties.egl_display
             ? GlContext::through_egl(properties.egl_display, properties.gl_context)
             : GlContext::through_glx(properties.glx_display, properties.gl_context);
}

/// There is no context yet whose callback could name the cause, as of a driver that is too old.
Ref<Context> create_context(std::vector<Ref<DeviceHandle>> devices, Properties properties,
                            Context::Notify notify, void* user_data) {
  std::shared_ptr<GlContext> gl;
  Ref<DeviceHandle> gl_device;
  try {
    for (const Ref<DeviceHandle>& device : devices)
      require(device->info().obstacle.empty(), CL_DEVICE_NOT_AVAILABLE, "{}",
              device->info().obstacle);
    if (properties.gl_context) {
      gl = share_with_gl(properties);
      gl_device = device_of_gl(*gl, devices);
    }
  } catch (const Error& error) {
    if (notify)
      notify(error.what(), nullptr, 0, user_data);
    throw;
  }
  auto context = make<Context>(std::move(devices), std::move(properties.list), notify, user_data,
                               std::make_shared<SvmAllocations>());
  if (races::finds_races())
    context->order = std::make_shared<races::Order>();
  context->gl = std::move(gl);
  context->gl_device = std::move(gl_device);
  return context;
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
    return create_context(std::move(members), std::move(kept), pfn_notify, user_data);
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
    const auto is_missing = [](const auto& device) { return !device->info().obstacle.empty(); };
    if (!std::ranges::all_of(members, is_missing))
      std::erase_if(members, is_missing);
    return create_context(std::move(members), std::move(kept), pfn_notify, user_data);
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

cl_int clGetGLContextInfoKHR(const cl_context_properties* properties, cl_gl_context_info param_name,
                             size_t size, void* value, size_t* size_ret) {
  return entry(nullptr, [&] {
    const auto gl = share_with_gl(checked_properties(properties, CL_INVALID_VALUE));
    const InfoWriter info(size, value, size_ret);
    switch (param_name) {
    case CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR:
      if (const Ref<DeviceHandle> drawing = device_of_gl(*gl, devices_of_type(CL_DEVICE_TYPE_ALL)))
        return info.put<cl_device_id>(drawing->handle());
      return info.list(handles_of(devices_of_type(CL_DEVICE_TYPE_DEFAULT)));
    case CL_DEVICES_FOR_GL_CONTEXT_KHR:
      return info.list(handles_of(devices_of_type(CL_DEVICE_TYPE_ALL)));
    default:
      unknown_query(param_name);
    }
  });
}
