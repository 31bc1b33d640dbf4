// cl_khr_command_buffer 0.9.8 and cl_khr_command_buffer_mutable_dispatch 0.9.5. Debian's headers
// declare an earlier revision under the same names, and later headers hide them, so these are in a
// namespace and depend on neither.
#pragma once

#include <CL/cl.h>

struct _cl_command_buffer_khr;  // NOLINT(bugprone-reserved-identifier,
                                // readability-identifier-naming)
struct _cl_mutable_command_khr; // NOLINT(bugprone-reserved-identifier,
                                // readability-identifier-naming)

namespace weft::khr {

using BufferHandle = _cl_command_buffer_khr*;
using CommandHandle = _cl_mutable_command_khr*;
using SyncPoint = cl_uint;

constexpr cl_int invalid_command_buffer = -1138;
constexpr cl_int invalid_sync_point_wait_list = -1139;
constexpr cl_int invalid_mutable_command = -1141;

constexpr cl_command_type command_type = 0x12A8;

// Queries of a device, and the capabilities.
constexpr cl_device_info device_capabilities = 0x12A9;
constexpr cl_device_info device_supported_queue_properties = 0x129A;
constexpr cl_device_info device_required_queue_properties = 0x12AA;
constexpr cl_device_info device_mutable_capabilities = 0x12B0;
constexpr cl_bitfield capability_printf = 1 << 0;
constexpr cl_bitfield capability_simultaneous_use = 1 << 2;

// Properties of a command buffer, and their bits.
constexpr cl_properties buffer_flags = 0x1293;
constexpr cl_properties buffer_asserts = 0x12B7;
constexpr cl_bitfield flag_simultaneous_use = 1 << 0;
constexpr cl_bitfield flag_mutable = 1 << 1;
constexpr cl_bitfield assert_no_additional_groups = 1 << 0;

// Properties of a launch, and its fields.
constexpr cl_properties dispatch_fields = 0x12B1;
constexpr cl_properties dispatch_asserts = 0x12B8;
constexpr cl_bitfield field_global_offset = 1 << 0;
constexpr cl_bitfield field_global_size = 1 << 1;
constexpr cl_bitfield field_local_size = 1 << 2;
constexpr cl_bitfield field_arguments = 1 << 3;
constexpr cl_bitfield field_exec_info = 1 << 4;
constexpr cl_bitfield all_fields = (1 << 5) - 1;

// Queries of a command buffer, and its states.
constexpr cl_uint buffer_queues = 0x1294;
constexpr cl_uint buffer_num_queues = 0x1295;
constexpr cl_uint buffer_reference_count = 0x1296;
constexpr cl_uint buffer_state = 0x1297;
constexpr cl_uint buffer_properties = 0x1298;
constexpr cl_uint buffer_context = 0x1299;
constexpr cl_uint state_recording = 0;
constexpr cl_uint state_executable = 1;
constexpr cl_uint state_finalized = 2;

// Queries of a launch.
constexpr cl_uint mutable_queue = 0x12A0;
constexpr cl_uint mutable_buffer = 0x12A1;
constexpr cl_uint mutable_properties = 0x12A2;
constexpr cl_uint mutable_kernel = 0x12A3;
constexpr cl_uint mutable_dimensions = 0x12A4;
constexpr cl_uint mutable_global_offset = 0x12A5;
constexpr cl_uint mutable_global_size = 0x12A6;
constexpr cl_uint mutable_local_size = 0x12A7;
constexpr cl_uint mutable_type = 0x12AD;

/// The only type of update.
constexpr cl_uint update_dispatch = 0;

/// An argument, or a piece of execution information.
struct DispatchValue {
  cl_uint name;
  size_t size;
  const void* value;
};

struct DispatchConfig {
  CommandHandle command;
  cl_uint num_args;
  cl_uint num_svm_args;
  cl_uint num_exec_infos;
  cl_uint work_dim;
  const DispatchValue* arg_list;
  const DispatchValue* arg_svm_list;
  const DispatchValue* exec_info_list;
  const size_t* global_work_offset;
  const size_t* global_work_size;
  const size_t* local_work_size;
};

// The parameters with which every recording call starts and ends.
#define WEFT_RECORD_INTO                                                                           \
  weft::khr::BufferHandle command_buffer, cl_command_queue queue, const cl_properties *properties
#define WEFT_RECORD_AFTER                                                                          \
  cl_uint wait_count, const weft::khr::SyncPoint *wait_list, weft::khr::SyncPoint *sync_point,     \
      weft::khr::CommandHandle *mutable_handle

// NOLINTBEGIN(readability-identifier-naming): Khronos's names
BufferHandle clCreateCommandBufferKHR(cl_uint num_queues, const cl_command_queue* queues,
                                      const cl_properties* properties, cl_int* errcode_ret);
cl_int clFinalizeCommandBufferKHR(BufferHandle command_buffer);
cl_int clRetainCommandBufferKHR(BufferHandle command_buffer);
cl_int clReleaseCommandBufferKHR(BufferHandle command_buffer);
cl_int clEnqueueCommandBufferKHR(cl_uint num_queues, cl_command_queue* queues,
                                 BufferHandle command_buffer, cl_uint wait_count,
                                 const cl_event* wait_list, cl_event* event);
cl_int clGetCommandBufferInfoKHR(BufferHandle command_buffer, cl_uint param_name, size_t size,
                                 void* value, size_t* size_ret);

cl_int clCommandBarrierWithWaitListKHR(WEFT_RECORD_INTO, WEFT_RECORD_AFTER);
cl_int clCommandCopyBufferKHR(WEFT_RECORD_INTO, cl_mem src_buffer, cl_mem dst_buffer,
                              size_t src_offset, size_t dst_offset, size_t size, WEFT_RECORD_AFTER);
cl_int clCommandCopyBufferRectKHR(WEFT_RECORD_INTO, cl_mem src_buffer, cl_mem dst_buffer,
                                  const size_t* src_origin, const size_t* dst_origin,
                                  const size_t* region, size_t src_row_pitch,
                                  size_t src_slice_pitch, size_t dst_row_pitch,
                                  size_t dst_slice_pitch, WEFT_RECORD_AFTER);
cl_int clCommandCopyBufferToImageKHR(WEFT_RECORD_INTO, cl_mem src_buffer, cl_mem dst_image,
                                     size_t src_offset, const size_t* dst_origin,
                                     const size_t* region, WEFT_RECORD_AFTER);
cl_int clCommandCopyImageKHR(WEFT_RECORD_INTO, cl_mem src_image, cl_mem dst_image,
                             const size_t* src_origin, const size_t* dst_origin,
                             const size_t* region, WEFT_RECORD_AFTER);
cl_int clCommandCopyImageToBufferKHR(WEFT_RECORD_INTO, cl_mem src_image, cl_mem dst_buffer,
                                     const size_t* src_origin, const size_t* region,
                                     size_t dst_offset, WEFT_RECORD_AFTER);
cl_int clCommandFillBufferKHR(WEFT_RECORD_INTO, cl_mem buffer, const void* pattern,
                              size_t pattern_size, size_t offset, size_t size, WEFT_RECORD_AFTER);
cl_int clCommandFillImageKHR(WEFT_RECORD_INTO, cl_mem image, const void* fill_color,
                             const size_t* origin, const size_t* region, WEFT_RECORD_AFTER);
cl_int clCommandSVMMemcpyKHR(WEFT_RECORD_INTO, void* dst_ptr, const void* src_ptr, size_t size,
                             WEFT_RECORD_AFTER);
cl_int clCommandSVMMemFillKHR(WEFT_RECORD_INTO, void* svm_ptr, const void* pattern,
                              size_t pattern_size, size_t size, WEFT_RECORD_AFTER);
cl_int clCommandNDRangeKernelKHR(WEFT_RECORD_INTO, cl_kernel kernel, cl_uint work_dim,
                                 const size_t* global_work_offset, const size_t* global_work_size,
                                 const size_t* local_work_size, WEFT_RECORD_AFTER);

cl_int clUpdateMutableCommandsKHR(BufferHandle command_buffer, cl_uint num_configs,
                                  const cl_uint* config_types, const void** configs);
cl_int clGetMutableCommandInfoKHR(CommandHandle command, cl_uint param_name, size_t size,
                                  void* value, size_t* size_ret);
// NOLINTEND(readability-identifier-naming)

} // namespace weft::khr
