// clGetDeviceInfo, one function for each family of queries. Each returns false for other queries.
#include "api/capabilities.hpp"
#include "api/command_buffer_api.hpp"
#include "api/devices.hpp"
#include "api/entry.hpp"
#include "api/info.hpp"
#include "api/spirv_support.hpp"
#include "runtime/commands/printf.hpp"

using namespace weft;

namespace {

/// An InfoWriter whose methods return true, for "answered".
struct Answer {
  const InfoWriter& info;

  template <class T>
  bool put(const std::type_identity_t<T>& value) const {
    info.put<T>(value);
    return true;
  }
  template <class T>
  bool list(const std::vector<T>& values) const {
    info.list(values);
    return true;
  }
  bool text(const std::string& value) const {
    info.text(value);
    return true;
  }
};

cl_bitfield if_has(const DeviceHandle& device, std::string_view feature, cl_bitfield bits) {
  return device.has(feature) ? bits : 0;
}

bool identity(const DeviceHandle& device, cl_device_info name, Answer answer) {
  using Uuid = std::array<uint8_t, CL_UUID_SIZE_KHR>;
  switch (name) {
  case CL_DEVICE_NAME:
    return answer.text(device.info().name);
  case CL_DEVICE_VENDOR:
    return answer.text(device.info().vendor);
  case CL_DEVICE_VENDOR_ID:
    return answer.put<cl_uint>(device.info().vendor_id);
  case CL_DRIVER_VERSION:
    return answer.text(WEFT_VERSION);
  case CL_DEVICE_PROFILE:
    return answer.text("FULL_PROFILE");
  case CL_DEVICE_VERSION:
    return answer.text(version_text());
  case CL_DEVICE_NUMERIC_VERSION:
    return answer.put<cl_version>(opencl_version());
  case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED:
    return answer.text("v0000-01-01-00"); // Nothing has been submitted to Khronos.
  case CL_DEVICE_EXTENSIONS:
    return answer.text(joined_names(extensions_of(device)));
  case CL_DEVICE_EXTENSIONS_WITH_VERSION:
    return answer.list(extensions_of(device));
  case CL_DEVICE_UUID_KHR:
    return answer.put<Uuid>(device.info().uuid);
  case CL_DRIVER_UUID_KHR: {
    Uuid uuid{};
    std::string_view("Weft " WEFT_VERSION).copy(reinterpret_cast<char*>(uuid.data()), uuid.size());
    return answer.put<Uuid>(uuid);
  }
  case CL_DEVICE_LUID_VALID_KHR:
    return answer.put<cl_bool>(CL_FALSE);
  case CL_DEVICE_LUID_KHR:
    return answer.put<std::array<uint8_t, CL_LUID_SIZE_KHR>>({});
  case CL_DEVICE_NODE_MASK_KHR:
    return answer.put<cl_uint>(0);
  case CL_DEVICE_AVAILABLE:
    return answer.put<cl_bool>(device.info().obstacle.empty());
  case CL_DEVICE_COMPILER_AVAILABLE:
  case CL_DEVICE_LINKER_AVAILABLE:
  case CL_DEVICE_ENDIAN_LITTLE:
  case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC:
    return answer.put<cl_bool>(CL_TRUE);
  default:
    return false;
  }
}

bool execution(const DeviceHandle& device, cl_device_info name, Answer answer) {
  const DeviceInfo& info = device.info();
  switch (name) {
  case CL_DEVICE_MAX_COMPUTE_UNITS:
    return answer.put<cl_uint>(info.compute_units);
  case CL_DEVICE_MAX_CLOCK_FREQUENCY:
    return answer.put<cl_uint>(info.clock_mhz);
  case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS:
    return answer.put<cl_uint>(3);
  case CL_DEVICE_MAX_WORK_ITEM_SIZES:
    return answer.put<Size3>(info.max_local_size);
  case CL_DEVICE_MAX_WORK_GROUP_SIZE:
    return answer.put<size_t>(info.max_group_size);
  case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
    return answer.put<size_t>(info.target.sub_group_size);
  case CL_DEVICE_MAX_NUM_SUB_GROUPS:
    return answer.put<cl_uint>(if_has(device, sub_groups_feature,
                                      divide_up(info.max_group_size, info.target.sub_group_size)));
  case CL_DEVICE_SUB_GROUP_SIZES_INTEL:
    return answer.list<size_t>({1, 2, 4, 8, 16, 32});
  case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS:
    return answer.put<cl_bool>(device.has("cl_khr_subgroups"));
  case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:
    return answer.put<cl_bool>(CL_TRUE);
  case CL_DEVICE_EXECUTION_CAPABILITIES:
    return answer.put<cl_bitfield>(CL_EXEC_KERNEL |
                                   (info.runs_host_functions ? CL_EXEC_NATIVE_KERNEL : 0));
  case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES:
  case khr::device_supported_queue_properties:
    return answer.put<cl_bitfield>(host_queue_flags);
  case khr::device_required_queue_properties:
    return answer.put<cl_bitfield>(0);
  case khr::device_capabilities:
    return answer.put<cl_bitfield>(khr::capability_printf | khr::capability_simultaneous_use);
  case khr::device_mutable_capabilities:
    return answer.put<cl_bitfield>(khr::all_fields);
  case CL_DEVICE_PROFILING_TIMER_RESOLUTION:
    return answer.put<size_t>(1);
  case CL_DEVICE_PRINTF_BUFFER_SIZE:
    return answer.put<size_t>(printf_capacity / 4); // Records take more room than their text.
  case CL_DEVICE_MAX_PARAMETER_SIZE:
    return answer.put<size_t>(info.max_argument_block);
  default:
    return false;
  }
}

bool memory(const DeviceHandle& device, cl_device_info name, Answer answer) {
  const DeviceInfo& info = device.info();
  switch (name) {
  case CL_DEVICE_ADDRESS_BITS:
    return answer.put<cl_uint>(64);
  case CL_DEVICE_GLOBAL_MEM_SIZE:
    return answer.put<cl_ulong>(info.global_memory);
  case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
    return answer.put<cl_ulong>(info.max_allocation);
  case CL_DEVICE_MEM_BASE_ADDR_ALIGN:
    return answer.put<cl_uint>(8 * max_alignment);
  case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE:
    return answer.put<cl_uint>(max_alignment);
  case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE:
    return answer.put<cl_uint>(CL_READ_WRITE_CACHE);
  case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE:
    return answer.put<cl_uint>(info.cache_line);
  case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
    return answer.put<cl_ulong>(info.cache_size);
  case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
    return answer.put<cl_ulong>(info.max_constant_buffer);
  case CL_DEVICE_MAX_CONSTANT_ARGS:
    return answer.put<cl_uint>(64);
  case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
  case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE:
    return answer.put<size_t>(
        if_has(device, "__opencl_c_program_scope_global_variables", 64 << 20));
  case CL_DEVICE_LOCAL_MEM_TYPE:
    return answer.put<cl_uint>(info.dedicated_local_memory ? CL_LOCAL : CL_GLOBAL);
  case CL_DEVICE_LOCAL_MEM_SIZE:
    return answer.put<cl_ulong>(info.local_memory);
  case CL_DEVICE_ERROR_CORRECTION_SUPPORT:
    return answer.put<cl_bool>(info.error_correction);
  case CL_DEVICE_HOST_UNIFIED_MEMORY:
    return answer.put<cl_bool>(info.shares_host_memory);
  case CL_DEVICE_SVM_CAPABILITIES:
    return answer.put<cl_bitfield>(svm_capabilities(device));
  case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:
  case CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:
  case CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT:
    return answer.put<cl_uint>(0);
  default:
    return false;
  }
}

bool unified_memory(const DeviceHandle& device, cl_device_info name, Answer answer) {
  const DeviceInfo& info = device.info();
  const cl_bitfield all =
      CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL | CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL |
      CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL |
      (info.coherent_atomics ? CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL : 0);
  switch (name) {
  case CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL:
  case CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
  case CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
    return answer.put<cl_bitfield>(all);
  case CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL:
    return answer.put<cl_bitfield>(info.shares_host_memory
                                       ? all
                                       : CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL |
                                             CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL);
  case CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL:
    return answer.put<cl_bitfield>(info.shares_host_memory ? all : 0);
  default:
    return false;
  }
}

bool images(const DeviceHandle& device, cl_device_info name, Answer answer) {
  const auto limit = [&](uint64_t value) { return if_has(device, images_feature, value); };
  switch (name) {
  case CL_DEVICE_IMAGE_SUPPORT:
    return answer.put<cl_bool>(limit(CL_TRUE));
  case CL_DEVICE_MAX_READ_IMAGE_ARGS:
    return answer.put<cl_uint>(limit(128));
  case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
  case CL_DEVICE_MAX_SAMPLERS:
    return answer.put<cl_uint>(limit(64));
  case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS:
    return answer.put<cl_uint>(if_has(device, "__opencl_c_read_write_images", 64));
  case CL_DEVICE_IMAGE2D_MAX_WIDTH:
  case CL_DEVICE_IMAGE2D_MAX_HEIGHT:
    return answer.put<size_t>(limit(max_image_side));
  case CL_DEVICE_IMAGE3D_MAX_WIDTH:
  case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
  case CL_DEVICE_IMAGE3D_MAX_DEPTH:
    return answer.put<size_t>(limit(max_image_3d_side));
  case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:
    return answer.put<size_t>(limit(max_image_buffer_pixels));
  case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE:
    return answer.put<size_t>(limit(max_image_layers));
  case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
  case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT:
    return answer.put<cl_uint>(limit(1));
  default:
    return false;
  }
}

bool arithmetic(const DeviceHandle& device, cl_device_info name, Answer answer) {
  constexpr cl_bitfield ieee = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA;
  constexpr cl_bitfield directed = CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF;
  const cl_uint has_double = device.has("cl_khr_fp64"), has_half = device.has("cl_khr_fp16");
  const auto lanes = [&](uint32_t size) { return std::max(1U, device.info().vector_bytes / size); };
  switch (name) {
  // Work-items fill the lanes, so scalar code is as good as any.
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:
    return answer.put<cl_uint>(1);
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
    return answer.put<cl_uint>(has_double);
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
    return answer.put<cl_uint>(has_half);
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR:
    return answer.put<cl_uint>(std::min(16U, lanes(1)));
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT:
    return answer.put<cl_uint>(std::min(16U, lanes(2)));
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
    return answer.put<cl_uint>(lanes(4));
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
    return answer.put<cl_uint>(lanes(8));
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
    return answer.put<cl_uint>(has_double * lanes(8));
  case CL_DEVICE_SINGLE_FP_CONFIG:
    return answer.put<cl_bitfield>(ieee | directed | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
  case CL_DEVICE_DOUBLE_FP_CONFIG:
    return answer.put<cl_bitfield>(has_double * (ieee | directed));
  case CL_DEVICE_HALF_FP_CONFIG:
    return answer.put<cl_bitfield>(has_half * ieee);
  case CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR:
    return device.has("cl_khr_integer_dot_product") &&
           answer.put<cl_bitfield>(CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR |
                                   CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR);
  case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
  case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR:
    return device.has("cl_khr_integer_dot_product") &&
           answer.put<cl_device_integer_dot_product_acceleration_properties_khr>({});
  default:
    return false;
  }
}

cl_bitfield atomic_capabilities(const DeviceHandle& device) {
  return CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
         if_has(device, "__opencl_c_atomic_order_acq_rel", CL_DEVICE_ATOMIC_ORDER_ACQ_REL) |
         if_has(device, "__opencl_c_atomic_order_seq_cst", CL_DEVICE_ATOMIC_ORDER_SEQ_CST) |
         if_has(device, "__opencl_c_atomic_scope_device", CL_DEVICE_ATOMIC_SCOPE_DEVICE) |
         if_has(device, "__opencl_c_atomic_scope_all_devices", CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES);
}

cl_bitfield float_atomics(const DeviceHandle& device, int bits) {
  const auto bit = [&](std::string_view operation, cl_bitfield value) {
    return if_has(device, fmt::format("__opencl_c_ext_fp{}_{}", bits, operation), value);
  };
  const cl_bitfield load_store =
      CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT | CL_DEVICE_LOCAL_FP_ATOMIC_LOAD_STORE_EXT;
  return (bits == 16 ? 0 : load_store) |
         bit("global_atomic_load_store", CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT) |
         bit("local_atomic_load_store", CL_DEVICE_LOCAL_FP_ATOMIC_LOAD_STORE_EXT) |
         bit("global_atomic_add", CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT) |
         bit("local_atomic_add", CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT) |
         bit("global_atomic_min_max", CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT) |
         bit("local_atomic_min_max", CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT);
}

bool atomics(const DeviceHandle& device, cl_device_info name, Answer answer) {
  const auto floats = [&](int bits) {
    return device.has("cl_ext_float_atomics") &&
           answer.put<cl_bitfield>(float_atomics(device, bits));
  };
  switch (name) {
  case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES:
    return answer.put<cl_bitfield>(atomic_capabilities(device));
  case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
    return answer.put<cl_bitfield>(atomic_capabilities(device) | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                                   CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM);
  case CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT:
    return floats(16);
  case CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT:
    return floats(32);
  case CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT:
    return floats(64);
  default:
    return false;
  }
}

std::vector<cl_name_version> c_versions() {
  std::vector<cl_name_version> versions;
  for (const cl_version version :
       {CL_MAKE_VERSION(1, 0, 0), CL_MAKE_VERSION(1, 1, 0), CL_MAKE_VERSION(1, 2, 0),
        CL_MAKE_VERSION(3, 0, 0), CL_MAKE_VERSION(3, 1, 0)})
    if (version <= opencl_version())
      versions.push_back(name_version("OpenCL C", version));
  return versions;
}

std::vector<cl_name_version> c_features(const DeviceHandle& device) {
  std::vector<cl_name_version> features;
  for (const std::string& name : device.info().target.language)
    if (name.starts_with("__opencl_c_"))
      features.push_back(name_version(name, CL_MAKE_VERSION(3, 0, 0)));
  return features;
}

bool language(const DeviceHandle& device, cl_device_info name, Answer answer) {
  switch (name) {
  case CL_DEVICE_OPENCL_C_VERSION: // 2.0 would promise pipes and device-side enqueue.
    return answer.text("OpenCL C 1.2 Weft");
  case CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR:
    return answer.put<cl_version>(CL_MAKE_VERSION(1, 2, 0));
  case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
    return answer.list(c_versions());
  case CL_DEVICE_OPENCL_C_FEATURES:
    return answer.list(c_features(device));
  case CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT:
    return answer.put<cl_version>(CL_MAKE_VERSION(1, 0, 0));
  case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
    return answer.put<cl_bool>(device.has("__opencl_c_generic_address_space"));
  case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
    return answer.put<cl_bool>(device.has("__opencl_c_work_group_collective_functions"));
  case CL_DEVICE_IL_VERSION:
    return answer.text(spirv_versions_text());
  case CL_DEVICE_ILS_WITH_VERSION:
    return answer.list(spirv_versions());
  case CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR:
    return takes_spirv() && answer.list(spirv_instruction_sets());
  case CL_DEVICE_SPIRV_EXTENSIONS_KHR:
    return takes_spirv() && answer.list(spirv_extensions(device));
  case CL_DEVICE_SPIRV_CAPABILITIES_KHR:
    return takes_spirv() && answer.list(spirv_capabilities(device));
  default:
    return false;
  }
}

bool partitioning(const DeviceHandle& device, cl_device_info name, Answer answer) {
  using Schemes = std::vector<cl_device_partition_property>;
  switch (name) {
  case CL_DEVICE_PARENT_DEVICE:
    return answer.put<cl_device_id>(device.parent());
  case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
    return answer.put<cl_uint>(can_partition(device) ? device.info().compute_units : 0);
  case CL_DEVICE_PARTITION_PROPERTIES:
    return answer.list(can_partition(device)
                           ? Schemes{CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS}
                           : Schemes{0});
  case CL_DEVICE_PARTITION_AFFINITY_DOMAIN:
    return answer.put<cl_bitfield>(0);
  case CL_DEVICE_PARTITION_TYPE:
    return answer.list(device.parent() ? device.partition() : Schemes{0});
  case CL_DEVICE_REFERENCE_COUNT:
    return answer.put<cl_uint>(device.parent() ? device.references() : 1);
  default:
    return false;
  }
}

/// Pipes, device-side enqueue and built-in kernels.
bool absent(const DeviceHandle& /*device*/, cl_device_info name, Answer answer) {
  switch (name) {
  case CL_DEVICE_PIPE_SUPPORT:
  case CL_DEVICE_MAX_PIPE_ARGS:
  case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS:
  case CL_DEVICE_PIPE_MAX_PACKET_SIZE:
  case CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE:
  case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE:
  case CL_DEVICE_MAX_ON_DEVICE_QUEUES:
  case CL_DEVICE_MAX_ON_DEVICE_EVENTS:
    return answer.put<cl_uint>(0);
  case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
  case CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:
    return answer.put<cl_bitfield>(0);
  case CL_DEVICE_BUILT_IN_KERNELS:
    return answer.text("");
  case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION:
    return answer.list<cl_name_version>({});
  default:
    return false;
  }
}

} // namespace

cl_int clGetDeviceInfo(cl_device_id handle, cl_device_info param_name, size_t size, void* value,
                       size_t* size_ret) {
  return entry(handle, [&] {
    const DeviceHandle& device = checked(handle);
    const InfoWriter info(size, value, size_ret);
    // These two start no driver.
    if (param_name == CL_DEVICE_TYPE)
      return info.put<cl_device_type>(device.device().type());
    if (param_name == CL_DEVICE_PLATFORM)
      return info.put<cl_platform_id>(&Platform::instance());

    const auto& own = device.info().extension_queries;
    if (const auto found = own.find(param_name); found != own.end())
      return info.bytes(found->second.data(), found->second.size());
    for (const auto family : {identity, execution, memory, unified_memory, images, arithmetic,
                              atomics, language, partitioning, absent})
      if (family(device, param_name, {info}))
        return;
    // Khronos numbers many extensions' queries among those of the core.
    unknown_query(param_name, param_name >= CL_DEVICE_TYPE);
  });
}
