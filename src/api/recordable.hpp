// The calls that can be recorded into a command buffer as well as enqueued. Each checks its
// arguments, which are those of the clEnqueue call, and gives the result to `call`.
#pragma once

#include "api/enqueue.hpp"

namespace weft {

void copy_buffer(const Enqueue& call, cl_mem src_buffer, cl_mem dst_buffer, size_t src_offset,
                 size_t dst_offset, size_t size);
void copy_buffer_rect(const Enqueue& call, cl_mem src_buffer, cl_mem dst_buffer,
                      const size_t* src_origin, const size_t* dst_origin, const size_t* region,
                      size_t src_row_pitch, size_t src_slice_pitch, size_t dst_row_pitch,
                      size_t dst_slice_pitch);
void fill_buffer(const Enqueue& call, cl_mem buffer, const void* pattern, size_t pattern_size,
                 size_t offset, size_t size);

void copy_image(const Enqueue& call, cl_mem src_image, cl_mem dst_image, const size_t* src_origin,
                const size_t* dst_origin, const size_t* region);
void fill_image(const Enqueue& call, cl_mem image, const void* fill_color, const size_t* origin,
                const size_t* region);
void copy_image_to_buffer(const Enqueue& call, cl_mem src_image, cl_mem dst_buffer,
                          const size_t* src_origin, const size_t* region, size_t dst_offset);
void copy_buffer_to_image(const Enqueue& call, cl_mem src_buffer, cl_mem dst_image,
                          size_t src_offset, const size_t* dst_origin, const size_t* region);

void copy_svm(const Enqueue& call, bool blocking, void* dst_ptr, const void* src_ptr, size_t size);
void fill_svm(const Enqueue& call, void* svm_ptr, const void* pattern, size_t pattern_size,
              size_t size);

/// The sizes of a launch as the application gives them.
struct LaunchSizes {
  cl_uint work_dim;
  const size_t* offset;
  const size_t* global;
  const size_t* local;
};

/// Checks all but whether the arguments are set.
void check_launch(const Queue& queue, const Kernel& kernel, const LaunchSizes& sizes);
Ref<Command> checked_launch(Queue& queue, cl_command_type type, const Kernel& kernel,
                            const LaunchSizes& sizes);
void check_arguments_are_set(const Kernel& kernel);

// As clSetKernelArg, clSetKernelArgSVMPointer and clSetKernelExecInfo.
void set_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value);
void set_pointer(cl_kernel kernel, cl_uint index, const void* value);
void set_exec_info(cl_kernel handle, cl_kernel_exec_info param_name, size_t size,
                   const void* value);

} // namespace weft
