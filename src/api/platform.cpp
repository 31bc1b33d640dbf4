// Platforms, devices and sub-devices.
#include "api/capabilities.hpp"
#include "api/devices.hpp"
#include "api/entry.hpp"
#include "api/info.hpp"

using namespace weft;

namespace {

template <class T>
void check_output_list(cl_uint capacity, const T* list, const cl_uint* count) {
  require(!list || capacity > 0, CL_INVALID_VALUE, "num_entries is 0, but there is a list to fill");
  require(list || count, CL_INVALID_VALUE, "there is neither a list nor a count to fill");
}

struct Partition {
  std::vector<uint32_t> sizes;
  std::vector<cl_device_partition_property> properties;
};

Partition read_partition(const DeviceHandle& device, const cl_device_partition_property* list) {
  require_pointer(list, "properties");
  require(can_partition(device), CL_INVALID_VALUE, "the device can't be partitioned");
  const intptr_t units = device.info().compute_units;
  if (list[0] == CL_DEVICE_PARTITION_EQUALLY) {
    require(list[1] > 0 && list[2] == 0, CL_INVALID_VALUE, "properties is not one positive size");
    require(list[1] <= units, CL_INVALID_DEVICE_PARTITION_COUNT,
            "properties asks for {} compute units of {}", list[1], units);
    require(list[1] < units, CL_DEVICE_PARTITION_FAILED,
            "{} compute units can't be split into parts of {}", units, list[1]);
    return {std::vector<uint32_t>(units / list[1], list[1]), {list, list + 3}};
  }
  if (list[0] != CL_DEVICE_PARTITION_BY_COUNTS)
    throw Error::unknown(CL_INVALID_VALUE,
                         fmt::format("the device has no partition scheme {:#x}", list[0]));
  Partition partition;
  intptr_t left = units;
  const cl_device_partition_property* count = list + 1;
  for (; *count != CL_DEVICE_PARTITION_BY_COUNTS_LIST_END; left -= *count++) {
    require(*count > 0 && *count <= left, CL_INVALID_DEVICE_PARTITION_COUNT,
            "the counts must be positive, and add up to at most {}", units);
    partition.sizes.push_back(*count);
  }
  require(!partition.sizes.empty(), CL_INVALID_DEVICE_PARTITION_COUNT, "properties has no counts");
  partition.properties.assign(list, count + 1);
  partition.properties.push_back(0);
  return partition;
}

} // namespace

std::vector<Ref<DeviceHandle>> weft::devices_of_type(cl_device_type type) {
  constexpr cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU |
                                   CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR |
                                   CL_DEVICE_TYPE_CUSTOM;
  require(type == CL_DEVICE_TYPE_ALL || (type != 0 && !(type & ~known)), CL_INVALID_DEVICE_TYPE,
          "device_type {:#x} is not a type of device", type);
  const std::vector<DeviceHandle*>& all = Platform::instance().devices();
  const auto usual =
      type != CL_DEVICE_TYPE_ALL && (type & CL_DEVICE_TYPE_DEFAULT)
          ? std::ranges::find_if(all, [](auto* device) { return device->info().obstacle.empty(); })
          : all.end();
  std::vector<Ref<DeviceHandle>> found;
  for (DeviceHandle* device : all)
    if ((type & device->device().type()) || (usual != all.end() && device == *usual))
      found.emplace_back(device);
  return found;
}

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id* platforms, cl_uint* num_platforms) {
  return entry(nullptr, [&] {
    check_output_list(num_entries, platforms, num_platforms);
    if (platforms)
      platforms[0] = Platform::instance().handle();
    if (num_platforms)
      *num_platforms = 1;
  });
}

WEFT_EXPORT cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id* platforms,
                                          cl_uint* num_platforms) {
  return clGetPlatformIDs(num_entries, platforms, num_platforms);
}

WEFT_EXPORT cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                                     size_t size, void* value, size_t* size_ret) {
  return entry(platform, [&] {
    checked(platform);
    const InfoWriter info(size, value, size_ret);
    switch (param_name) {
    case CL_PLATFORM_PROFILE:
      return info.text("FULL_PROFILE");
    case CL_PLATFORM_VERSION:
      return info.text(version_text());
    case CL_PLATFORM_NUMERIC_VERSION:
      return info.put<cl_version>(opencl_version());
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
      return info.text("Weft");
    case CL_PLATFORM_EXTENSIONS:
      return info.text(joined_names(platform_extensions()));
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
      return info.list(platform_extensions());
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
      return info.put<cl_ulong>(1);
    case CL_PLATFORM_ICD_SUFFIX_KHR:
      return info.text("WEFT");
    default:
      unknown_query(param_name, param_name >= CL_PLATFORM_PROFILE && param_name < CL_DEVICE_TYPE);
    }
  });
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                      cl_device_id* devices, cl_uint* num_devices) {
  bool any = false;
  const cl_int code = entry(platform, [&] {
    checked(platform);
    std::vector<Ref<DeviceHandle>> found = devices_of_type(device_type);
    std::erase_if(found, [](const auto& device) { return device->device().has_failed(); });
    check_output_list(num_entries, devices, num_devices);
    for (size_t index = 0; devices && index < found.size() && index < num_entries; ++index)
      devices[index] = found[index]->handle();
    if (num_devices)
      *num_devices = found.size();
    any = !found.empty();
  });
  // Loaders ask for every type. That is no failure to report, and it should cost no exception.
  return code == CL_SUCCESS && !any ? CL_DEVICE_NOT_FOUND : code;
}

cl_int clCreateSubDevices(cl_device_id in_device, const cl_device_partition_property* properties,
                          cl_uint num_devices, cl_device_id* out_devices,
                          cl_uint* num_devices_ret) {
  return entry(in_device, [&] {
    DeviceHandle& parent = checked(in_device, "in_device");
    const Partition partition = read_partition(parent, properties);
    if (out_devices) {
      require(num_devices >= partition.sizes.size(), CL_INVALID_VALUE,
              "num_devices is {}, but the partition makes {}", num_devices, partition.sizes.size());
      std::vector<Ref<DeviceHandle>> parts;
      parts.reserve(partition.sizes.size());
      for (const uint32_t size : partition.sizes)
        parts.push_back(make<DeviceHandle>(parent, size, partition.properties));
      for (Ref<DeviceHandle>& part : parts)
        *out_devices++ = part.leak();
    }
    if (num_devices_ret)
      *num_devices_ret = partition.sizes.size();
  });
}

cl_int clRetainDevice(cl_device_id device) {
  return entry(device, [&] {
    if (checked(device).parent())
      checked(device).retain();
  });
}

cl_int clReleaseDevice(cl_device_id device) {
  return entry(device, [&] {
    if (checked(device).parent())
      checked(device).release();
  });
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong* host_timestamp) {
  return entry(device, [&] {
    checked(device);
    require_pointer(host_timestamp, "host_timestamp");
    *host_timestamp = now_ns();
  });
}

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong* device_timestamp,
                               cl_ulong* host_timestamp) {
  return entry(device, [&] {
    checked(device);
    require_pointer(device_timestamp, "device_timestamp");
    require_pointer(host_timestamp, "host_timestamp");
    *device_timestamp = *host_timestamp = now_ns();
  });
}
