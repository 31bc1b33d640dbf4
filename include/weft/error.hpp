#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace weft {

/// "CL_INVALID_VALUE" for -30.
inline std::string error_name(cl_int code) {
  // Spelt out, since a program may target a version whose header lacks the later ones.
  constexpr std::array from_0{"SUCCESS",
                              "DEVICE_NOT_FOUND",
                              "DEVICE_NOT_AVAILABLE",
                              "COMPILER_NOT_AVAILABLE",
                              "MEM_OBJECT_ALLOCATION_FAILURE",
                              "OUT_OF_RESOURCES",
                              "OUT_OF_HOST_MEMORY",
                              "PROFILING_INFO_NOT_AVAILABLE",
                              "MEM_COPY_OVERLAP",
                              "IMAGE_FORMAT_MISMATCH",
                              "IMAGE_FORMAT_NOT_SUPPORTED",
                              "BUILD_PROGRAM_FAILURE",
                              "MAP_FAILURE",
                              "MISALIGNED_SUB_BUFFER_OFFSET",
                              "EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
                              "COMPILE_PROGRAM_FAILURE",
                              "LINKER_NOT_AVAILABLE",
                              "LINK_PROGRAM_FAILURE",
                              "DEVICE_PARTITION_FAILED",
                              "KERNEL_ARG_INFO_NOT_AVAILABLE"};
  constexpr std::array from_30{"INVALID_VALUE",
                               "INVALID_DEVICE_TYPE",
                               "INVALID_PLATFORM",
                               "INVALID_DEVICE",
                               "INVALID_CONTEXT",
                               "INVALID_QUEUE_PROPERTIES",
                               "INVALID_COMMAND_QUEUE",
                               "INVALID_HOST_PTR",
                               "INVALID_MEM_OBJECT",
                               "INVALID_IMAGE_FORMAT_DESCRIPTOR",
                               "INVALID_IMAGE_SIZE",
                               "INVALID_SAMPLER",
                               "INVALID_BINARY",
                               "INVALID_BUILD_OPTIONS",
                               "INVALID_PROGRAM",
                               "INVALID_PROGRAM_EXECUTABLE",
                               "INVALID_KERNEL_NAME",
                               "INVALID_KERNEL_DEFINITION",
                               "INVALID_KERNEL",
                               "INVALID_ARG_INDEX",
                               "INVALID_ARG_VALUE",
                               "INVALID_ARG_SIZE",
                               "INVALID_KERNEL_ARGS",
                               "INVALID_WORK_DIMENSION",
                               "INVALID_WORK_GROUP_SIZE",
                               "INVALID_WORK_ITEM_SIZE",
                               "INVALID_GLOBAL_OFFSET",
                               "INVALID_EVENT_WAIT_LIST",
                               "INVALID_EVENT",
                               "INVALID_OPERATION",
                               "INVALID_GL_OBJECT",
                               "INVALID_BUFFER_SIZE",
                               "INVALID_MIP_LEVEL",
                               "INVALID_GLOBAL_WORK_SIZE",
                               "INVALID_PROPERTY",
                               "INVALID_IMAGE_DESCRIPTOR",
                               "INVALID_COMPILER_OPTIONS",
                               "INVALID_LINKER_OPTIONS",
                               "INVALID_DEVICE_PARTITION_COUNT",
                               "INVALID_PIPE_SIZE",
                               "INVALID_DEVICE_QUEUE",
                               "INVALID_SPEC_ID",
                               "MAX_SIZE_RESTRICTION_EXCEEDED"};
  const size_t index = -static_cast<int64_t>(code);
  if (index < from_0.size())
    return std::string("CL_") + from_0[index];
  if (index - 30 < from_30.size())
    return std::string("CL_") + from_30[index - 30];
  return "error " + std::to_string(code);
}

/// Every failure. The message has the code's name, the call or argument, and any build log.
class Error : public std::runtime_error {
public:
  Error(cl_int code, const std::string& cause)
      : std::runtime_error(error_name(code) + ": " + cause), code_(code) {}

  cl_int code() const { return code_; }

private:
  cl_int code_;
};

/// Throws unless the call succeeded.
inline void check(cl_int code, const char* call) {
  if (code != CL_SUCCESS)
    throw Error(code, call);
}

} // namespace weft
