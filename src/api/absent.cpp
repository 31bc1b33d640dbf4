// The entry points of features that Weft reports as absent. A loader calls them all the same.
#include "api/entry.hpp"

#include <CL/cl_egl.h>
#include <CL/cl_gl.h>

using namespace weft;

namespace {

template <class Result, class Subject>
Result refuse(Subject subject, cl_int code, const char* feature, cl_int* errcode_ret = nullptr,
              const char* name = __builtin_FUNCTION()) {
  const cl_int status = entry({subject, name}, [&] {
    checked(subject);
    fail(code, "Weft has no {}", feature);
  });
  if (errcode_ret)
    *errcode_ret = status;
  if constexpr (std::is_pointer_v<Result>)
    return nullptr;
  else
    return status;
}

} // namespace

cl_mem clCreatePipe(cl_context context, cl_mem_flags, cl_uint, cl_uint, const cl_pipe_properties*,
                    cl_int* errcode_ret) {
  return refuse<cl_mem>(context, CL_INVALID_OPERATION, "pipes", errcode_ret);
}

cl_int clGetPipeInfo(cl_mem pipe, cl_pipe_info, size_t, void*, size_t*) {
  return refuse<cl_int>(pipe, CL_INVALID_MEM_OBJECT, "pipes");
}

cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id, cl_command_queue) {
  return refuse<cl_int>(context, CL_INVALID_OPERATION, "on-device queues");
}

cl_int clSetProgramReleaseCallback(cl_program program, void(CL_CALLBACK*)(cl_program, void*),
                                   void*) {
  return refuse<cl_int>(program, CL_INVALID_OPERATION, "program-scope destructors");
}

cl_int clCreateSubDevicesEXT(cl_device_id device, const cl_device_partition_property_ext*, cl_uint,
                             cl_device_id*, cl_uint*) {
  return refuse<cl_int>(device, CL_INVALID_OPERATION, "cl_ext_device_fission");
}

cl_int clEnqueueAcquireEGLObjectsKHR(cl_command_queue queue, cl_uint, const cl_mem*, cl_uint,
                                     const cl_event*, cl_event*) {
  return refuse<cl_int>(queue, CL_INVALID_OPERATION, "cl_khr_egl_image");
}

cl_event clCreateEventFromGLsyncKHR(cl_context context, cl_GLsync, cl_int* errcode_ret) {
  return refuse<cl_event>(context, CL_INVALID_CONTEXT, "cl_khr_gl_event", errcode_ret);
}

cl_mem clCreateFromEGLImageKHR(cl_context context, CLeglDisplayKHR, CLeglImageKHR, cl_mem_flags,
                               const cl_egl_image_properties_khr*, cl_int* errcode_ret) {
  return refuse<cl_mem>(context, CL_INVALID_OPERATION, "cl_khr_egl_image", errcode_ret);
}

cl_event clCreateEventFromEGLSyncKHR(cl_context context, CLeglSyncKHR, CLeglDisplayKHR,
                                     cl_int* errcode_ret) {
  return refuse<cl_event>(context, CL_INVALID_OPERATION, "cl_khr_egl_event", errcode_ret);
}
