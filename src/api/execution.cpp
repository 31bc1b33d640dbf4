// Running kernels.
#include "api/recordable.hpp"
#include "api/version_3_1.hpp"
#include "runtime/commands/launch_command.hpp"

#include <cstring>

using namespace weft;

namespace {

LoadedKernel& checked_loaded(const Queue& queue, const Kernel& kernel) {
  require_same_context(kernel.context(), queue.context(), "kernel");
  LoadedKernel* const loaded = kernel.on(queue.device());
  require(loaded != nullptr, CL_INVALID_PROGRAM_EXECUTABLE,
          "kernel '{}' is not built for the queue's device", kernel.info().name);
  return *loaded;
}

LoadedKernel& checked_launchable(const Queue& queue, const Kernel& kernel) {
  LoadedKernel& loaded = checked_loaded(queue, kernel);
  check_arguments_are_set(kernel);
  return loaded;
}

void check_local_memory(const Kernel& kernel, const KernelInfo& info, const DeviceInfo& device) {
  const uint64_t needed = info.local_memory + kernel.dynamic_local_memory();
  require(needed <= device.local_memory, CL_OUT_OF_RESOURCES,
          "kernel '{}' needs {} bytes of local memory, but the device has {}", info.name, needed,
          device.local_memory);
}

/// A null global size is an empty range.
Range checked_range(cl_uint work_dim, const size_t* offset, const size_t* global) {
  require(work_dim >= 1 && work_dim <= 3, CL_INVALID_WORK_DIMENSION,
          "work_dim is {}, not 1, 2 or 3", work_dim);
  Range range{.dimensions = work_dim};
  for (cl_uint axis = 0; axis < work_dim; ++axis) {
    range.global[axis] = global ? global[axis] : 0;
    range.offset[axis] = offset ? offset[axis] : 0;
    require(range.global[axis] <= SIZE_MAX - range.offset[axis], CL_INVALID_GLOBAL_OFFSET,
            "global_work_offset[{0}] plus global_work_size[{0}] does not fit a size_t", axis);
  }
  require(saturated_product(saturated_product(range.global[0], range.global[1]), range.global[2]) <
                  UINT64_MAX ||
              work_dim == 1,
          CL_INVALID_GLOBAL_WORK_SIZE, "the number of work-items does not fit a size_t");
  return range;
}

bool is_empty(const Range& range) {
  return range.global[0] == 0 || range.global[1] == 0 || range.global[2] == 0;
}

Size3 default_local_size(const KernelInfo& kernel, Device& device, const Range& range) {
  if (const auto [x, y, z] = kernel.required_local_size; x != 0)
    return {x, y, z};
  if (kernel.required_sub_groups != 0)
    return {uint64_t{kernel.required_sub_groups} * kernel.sub_group_size, 1, 1};
  return is_empty(range) ? Size3{1, 1, 1} : device.choose_local_size(kernel, range);
}

void check_local_size(const KernelInfo& kernel, const DeviceInfo& device, const Range& range) {
  uint64_t items = 1;
  for (size_t axis = 0; axis < 3; ++axis) {
    const uint64_t local = range.local[axis], required = kernel.required_local_size[axis];
    require(local > 0, CL_INVALID_WORK_GROUP_SIZE, "local_work_size[{}] is 0", axis);
    require(required == 0 || (local == required && (axis < range.dimensions || local == 1)),
            CL_INVALID_WORK_GROUP_SIZE, "kernel '{}' requires a local size of {} in dimension {}",
            kernel.name, required, axis);
    require(local <= device.max_local_size[axis], CL_INVALID_WORK_ITEM_SIZE,
            "local_work_size[{}] is {}; the device's limit is {}", axis, local,
            device.max_local_size[axis]);
    require(!kernel.needs_uniform_groups || range.global[axis] % local == 0,
            CL_INVALID_WORK_GROUP_SIZE,
            "the local size {} does not divide global_work_size[{}], {}; that needs -cl-std=CL2.0 "
            "or later",
            local, axis, range.global[axis]);
    items *= local;
  }
  require(items <= device.max_group_size, CL_INVALID_WORK_GROUP_SIZE,
          "a work-group has {} work-items; the device's limit is {}", items, device.max_group_size);
  require(kernel.required_sub_groups == 0 ||
              divide_up(items, kernel.sub_group_size) == kernel.required_sub_groups,
          CL_INVALID_WORK_GROUP_SIZE, "kernel '{}' requires {} sub-groups of {} in a work-group",
          kernel.name, kernel.required_sub_groups, kernel.sub_group_size);
}

Range checked_sizes(const Kernel& kernel, const KernelInfo& info, Device& device,
                    const LaunchSizes& sizes) {
  Range range = checked_range(sizes.work_dim, sizes.offset, sizes.global);
  if (is_empty(range))
    return range;
  if (sizes.local)
    std::copy_n(sizes.local, sizes.work_dim, range.local.begin());
  else
    range.local = default_local_size(info, device, range);
  const DeviceInfo& limits = device.info();
  check_local_size(info, limits, range);
  check_local_memory(kernel, info, limits);
  return range;
}

void launch(const Enqueue& call, cl_command_type type, cl_kernel kernel, const LaunchSizes& sizes) {
  call.submit(checked_launch(call.queue, type, checked(kernel), sizes));
}

} // namespace

void weft::check_arguments_are_set(const Kernel& kernel) {
  const KernelInfo& info = kernel.info();
  for (size_t index = 0; index < info.arguments.size(); ++index) {
    const Kernel::Argument& argument = kernel.arguments()[index];
    require(argument.is_set && !(argument.memory && argument.liveness.expired()),
            CL_INVALID_KERNEL_ARGS, "argument {} ({}) of kernel '{}' {}", index,
            info.arguments[index].name, info.name,
            argument.is_set ? "has been released" : "is not set");
  }
}

void weft::check_launch(const Queue& queue, const Kernel& kernel, const LaunchSizes& sizes) {
  checked_sizes(kernel, checked_loaded(queue, kernel).info(), queue.device().device(), sizes);
}

Ref<Command> weft::checked_launch(Queue& queue, cl_command_type type, const Kernel& kernel,
                                  const LaunchSizes& sizes) {
  LoadedKernel& loaded = checked_launchable(queue, kernel);
  const Range range = checked_sizes(kernel, loaded.info(), queue.device().device(), sizes);
  return is_empty(range) ? make<Command>(queue, type)
                         : launch_command(queue, type, kernel, loaded, range);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t* global_work_offset, const size_t* global_work_size,
                              const size_t* local_work_size, cl_uint wait_count,
                              const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    launch({queue, wait_count, wait_list, event}, CL_COMMAND_NDRANGE_KERNEL, kernel,
           {work_dim, global_work_offset, global_work_size, local_work_size});
  });
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                     const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    const size_t one = 1;
    launch({queue, wait_count, wait_list, event}, CL_COMMAND_TASK, kernel,
           {1, nullptr, &one, &one});
  });
}

cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue handle, cl_kernel kernel,
                                         cl_uint work_dim, const size_t* global_work_offset,
                                         const size_t* global_work_size,
                                         size_t* suggested_local_work_size) {
  return entry(handle, [&] {
    const Queue& queue = checked(handle);
    const LoadedKernel& loaded = checked_launchable(queue, checked(kernel));
    const Range range = checked_range(work_dim, global_work_offset, global_work_size);
    require(!is_empty(range), CL_INVALID_GLOBAL_WORK_SIZE, "global_work_size is null or has a 0");
    require_pointer(suggested_local_work_size, "suggested_local_work_size");
    const Size3 local = default_local_size(loaded.info(), queue.device().device(), range);
    std::copy_n(local.begin(), work_dim, suggested_local_work_size);
  });
}

cl_int clEnqueueNativeKernel(cl_command_queue queue, void(CL_CALLBACK* user_func)(void*),
                             void* args, size_t cb_args, cl_uint num_mem_objects,
                             const cl_mem* mem_list, const void** args_mem_loc, cl_uint wait_count,
                             const cl_event* wait_list, cl_event* event) {
  return entry(queue, [&] {
    const Enqueue call(queue, wait_count, wait_list, event);
    require(user_func != nullptr, CL_INVALID_VALUE, "user_func is null");
    require(!args == (cb_args == 0), CL_INVALID_VALUE, "args and cb_args disagree");
    require((num_mem_objects == 0) == !mem_list && !mem_list == !args_mem_loc &&
                (args || !mem_list),
            CL_INVALID_VALUE, "num_mem_objects, mem_list, args_mem_loc and args disagree");
    require(call.queue.device().info().runs_host_functions, CL_INVALID_OPERATION,
            "the device can't run native kernels");

    const auto* const given = static_cast<const std::byte*>(args);
    std::vector<std::byte> block(given, given + cb_args);
    Ref<Command> command = make<Command>(call.queue, CL_COMMAND_NATIVE_KERNEL);
    for (cl_uint index = 0; index < num_mem_objects; ++index) {
      const uint64_t offset =
          reinterpret_cast<Address>(args_mem_loc[index]) - reinterpret_cast<Address>(args);
      require(saturated_sum(offset, sizeof(Address)) <= cb_args, CL_INVALID_VALUE,
              "args_mem_loc[{}] does not point into args", index);
      Address address = 0;
      if (mem_list[index]) {
        Memory& buffer = call.buffer(mem_list[index], "an entry of mem_list");
        address = command->use(buffer, {0, buffer.size()}, Use::update, call.queue.location());
      }
      std::memcpy(&block[offset], &address, sizeof address);
    }
    command->set_task(
        HostCall{[user_func, block = std::move(block)]() mutable { user_func(block.data()); }});
    call.submit(std::move(command));
  });
}
