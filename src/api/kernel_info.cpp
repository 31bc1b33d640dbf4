// Queries of kernels.
#include "api/capabilities.hpp"
#include "api/entry.hpp"
#include "api/info.hpp"

using namespace weft;

namespace {

/// The device may be null if the kernel has only one.
const DeviceHandle& device_for(const Kernel& kernel, cl_device_id handle) {
  const std::vector<Ref<DeviceHandle>>& devices = kernel.program().devices();
  const DeviceHandle& device = !handle && devices.size() == 1 ? *devices[0] : checked(handle);
  require(kernel.program().is_for(device), CL_INVALID_DEVICE, "device is not the kernel's");
  return device;
}

const KernelInfo& info_on(const Kernel& kernel, const DeviceHandle& device) {
  const LoadedKernel* const loaded = kernel.on(device);
  return loaded ? loaded->info() : kernel.info();
}

Size3 required_size(const KernelInfo& kernel) {
  const auto [x, y, z] = kernel.required_local_size;
  return {x, y, z};
}

cl_kernel_arg_address_qualifier address_qualifier(ArgumentInfo::Kind kind) {
  switch (kind) {
  case ArgumentInfo::Kind::global:
  case ArgumentInfo::Kind::image:
    return CL_KERNEL_ARG_ADDRESS_GLOBAL;
  case ArgumentInfo::Kind::constant:
    return CL_KERNEL_ARG_ADDRESS_CONSTANT;
  case ArgumentInfo::Kind::local:
    return CL_KERNEL_ARG_ADDRESS_LOCAL;
  default:
    return CL_KERNEL_ARG_ADDRESS_PRIVATE;
  }
}

/// The work-items in a group of the size that `input` gives.
uint64_t group_size(size_t size, const void* input) {
  require(input && size % sizeof(size_t) == 0 && size > 0 && size <= sizeof(Size3),
          CL_INVALID_VALUE, "input_value is not a local size");
  Size3 local{1, 1, 1};
  std::memcpy(local.data(), input, size);
  return local[0] * local[1] * local[2];
}

/// Zeros if no group has that many sub-groups.
Size3 local_size_for(uint64_t count, const KernelInfo& kernel, const DeviceInfo& device) {
  const uint64_t width = kernel.sub_group_size;
  if (kernel.required_sub_groups != 0 && count != kernel.required_sub_groups)
    return {};
  if (const Size3 required = required_size(kernel); required[0] != 0)
    return divide_up(required[0] * required[1] * required[2], width) == count ? required : Size3{};
  return count > 0 && count <= device.max_group_size / width ? Size3{count * width, 1, 1} : Size3{};
}

} // namespace

cl_int clGetKernelInfo(cl_kernel handle, cl_kernel_info param_name, size_t size, void* value,
                       size_t* size_ret) {
  return entry(handle, [&] {
    const Kernel& kernel = checked(handle);
    const InfoWriter info(size, value, size_ret);
    switch (param_name) {
    case CL_KERNEL_FUNCTION_NAME:
      return info.text(kernel.info().name);
    case CL_KERNEL_NUM_ARGS:
      return info.put<cl_uint>(kernel.info().arguments.size());
    case CL_KERNEL_REFERENCE_COUNT:
      return info.put<cl_uint>(kernel.references());
    case CL_KERNEL_CONTEXT:
      return info.put<cl_context>(&kernel.context());
    case CL_KERNEL_PROGRAM:
      return info.put<cl_program>(&kernel.program());
    case CL_KERNEL_ATTRIBUTES:
      return info.text(kernel.info().attributes);
    default:
      unknown_query(param_name);
    }
  });
}

cl_int clGetKernelArgInfo(cl_kernel handle, cl_uint index, cl_kernel_arg_info param_name,
                          size_t size, void* value, size_t* size_ret) {
  return entry(handle, [&] {
    const std::vector<ArgumentInfo>& arguments = checked(handle).info().arguments;
    require(index < arguments.size(), CL_INVALID_ARG_INDEX,
            "arg_index is {}, but the kernel has {} arguments", index, arguments.size());
    const ArgumentInfo& argument = arguments[index];
    const InfoWriter info(size, value, size_ret);
    switch (param_name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
      return info.put<cl_kernel_arg_address_qualifier>(address_qualifier(argument.kind));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
      return info.put<cl_kernel_arg_access_qualifier>(argument.access ? argument.access
                                                                      : CL_KERNEL_ARG_ACCESS_NONE);
    case CL_KERNEL_ARG_TYPE_NAME:
      return info.text(argument.type_name);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
      return info.put<cl_kernel_arg_type_qualifier>(argument.type_qualifiers);
    case CL_KERNEL_ARG_NAME:
      return info.text(argument.name);
    default:
      unknown_query(param_name);
    }
  });
}

cl_int clGetKernelWorkGroupInfo(cl_kernel handle, cl_device_id device_handle,
                                cl_kernel_work_group_info param_name, size_t size, void* value,
                                size_t* size_ret) {
  return entry(handle, [&] {
    const Kernel& kernel = checked(handle);
    const DeviceHandle& device = device_for(kernel, device_handle);
    const KernelInfo& code = info_on(kernel, device);
    const InfoWriter info(size, value, size_ret);
    switch (param_name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
      return info.put<size_t>(device.info().max_group_size);
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
      return info.put<Size3>(required_size(code));
    case CL_KERNEL_LOCAL_MEM_SIZE:
      return info.put<cl_ulong>(code.local_memory + kernel.dynamic_local_memory());
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return info.put<size_t>(std::max(code.sub_group_size, device.info().target.sub_group_size));
    case CL_KERNEL_PRIVATE_MEM_SIZE:
    case CL_KERNEL_SPILL_MEM_SIZE_INTEL: // Machine code is only made at a launch.
      return info.put<cl_ulong>(code.private_memory);
    default:
      unknown_query(param_name);
    }
  });
}

cl_int clGetKernelSubGroupInfo(cl_kernel handle, cl_device_id device_handle,
                               cl_kernel_sub_group_info param_name, size_t input_size,
                               const void* input, size_t size, void* value, size_t* size_ret) {
  return entry(handle, [&] {
    const Kernel& kernel = checked(handle);
    const DeviceHandle& device = device_for(kernel, device_handle);
    require(device.has(sub_groups_feature), CL_INVALID_OPERATION, "the device has no sub-groups");
    const KernelInfo& code = info_on(kernel, device);
    const uint64_t width = code.sub_group_size;
    const InfoWriter info(size, value, size_ret);
    switch (param_name) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
      group_size(input_size, input);
      return info.put<size_t>(width);
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
      return info.put<size_t>(divide_up(group_size(input_size, input), width));
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT: {
      require(input && input_size == sizeof(size_t), CL_INVALID_VALUE,
              "input_value is not a count");
      const Size3 local = local_size_for(*static_cast<const size_t*>(input), code, device.info());
      const size_t dimensions = size == 0 ? 3 : std::clamp<size_t>(size / sizeof(size_t), 1, 3);
      return info.bytes(local.data(), dimensions * sizeof(size_t));
    }
    case CL_KERNEL_MAX_NUM_SUB_GROUPS:
      return info.put<size_t>(code.required_sub_groups != 0
                                  ? code.required_sub_groups
                                  : divide_up(device.info().max_group_size, width));
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS:
      return info.put<size_t>(code.required_sub_groups);
    case CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL:
      return info.put<size_t>(code.requires_sub_group_size ? width : 0);
    default:
      unknown_query(param_name);
    }
  });
}
