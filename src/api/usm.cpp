// cl_intel_unified_shared_memory: allocations and their queries.
#include "api/entry.hpp"
#include "api/info.hpp"
#include "runtime/memory/svm.hpp"

#include <bit>

using namespace weft;

namespace {

using Kind = Allocation::Kind;

cl_mem_alloc_flags_intel checked_flags(Kind kind, const cl_mem_properties_intel* properties) {
  constexpr cl_mem_alloc_flags_intel placements =
      CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
  cl_mem_alloc_flags_intel flags = 0;
  read_properties(properties, CL_INVALID_PROPERTY, [&](uint64_t name, uint64_t value) {
    if (name != CL_MEM_ALLOC_FLAGS_INTEL)
      throw Error::unknown(CL_INVALID_PROPERTY,
                           fmt::format("{:#x} is not a property of allocations", name));
    flags = value;
  });
  require(!(flags & ~(placements | CL_MEM_ALLOC_WRITE_COMBINED_INTEL)), CL_INVALID_PROPERTY,
          "the allocation's flags, {:#x}, have unknown bits", flags);
  require(std::popcount(flags & placements) <= (kind == Kind::shared ? 1 : 0), CL_INVALID_PROPERTY,
          "only a shared allocation can have an initial placement, and only one");
  return flags;
}

/// Without a device, the allocation must suit all of them.
uint64_t size_limit(const Context& context, const DeviceHandle* device) {
  uint64_t limit = UINT64_MAX;
  for (const Ref<DeviceHandle>& each : context.devices())
    if (!device || each.get() == device)
      limit = std::min(limit, each->info().max_allocation);
  return limit;
}

void* allocate(Kind kind, cl_context context_handle, cl_device_id device_handle,
               const cl_mem_properties_intel* properties, size_t size, cl_uint alignment) {
  const Context& context = checked(context_handle);
  DeviceHandle* const device =
      device_handle || kind == Kind::device ? &checked(device_handle) : nullptr;
  require(!device || context.contains(*device), CL_INVALID_DEVICE, "device is not the context's");
  require(std::popcount(alignment) <= 1 && alignment <= max_alignment, CL_INVALID_VALUE,
          "alignment is {}, not zero or a power of two up to {}", alignment, max_alignment);
  const cl_mem_alloc_flags_intel flags = checked_flags(kind, properties);
  const uint64_t limit = size_limit(context, device);
  require(size > 0 && size <= limit, CL_INVALID_BUFFER_SIZE, "size is {}; it must be from 1 to {}",
          size, limit);

  std::shared_ptr<void> block;
  try {
    block = allocate_block(context, kind, device, size);
  } catch (const Error& error) { // The extension has no code of its own for a lack of memory.
    throw Error(kind == Kind::host ? CL_OUT_OF_HOST_MEMORY : CL_OUT_OF_RESOURCES, error.what());
  }
  const auto start = reinterpret_cast<Address>(block.get());
  if (flags & CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL && device)
    device->device().migrate(start, size, false);
  context.svm->allocations.add({{start, start + size}, kind, device, flags, block});
  return block.get();
}

bool is_usm(const Allocation& allocation) {
  return allocation.kind != Kind::svm;
}

void release(cl_context handle, const void* ptr, bool blocking) {
  Context& context = checked(handle);
  if (!ptr)
    return;
  const std::optional<Allocation> taken =
      context.svm->allocations.take(reinterpret_cast<Address>(ptr), is_usm);
  require(taken.has_value(), CL_INVALID_VALUE,
          "ptr is not the start of one of the context's allocations, or has been freed already");
  if (blocking)
    Queue::finish_users(context, taken->addresses);
}

cl_unified_shared_memory_type_intel type_of(Kind kind) {
  switch (kind) {
  case Kind::host:
    return CL_MEM_TYPE_HOST_INTEL;
  case Kind::shared:
    return CL_MEM_TYPE_SHARED_INTEL;
  case Kind::device:
    return CL_MEM_TYPE_DEVICE_INTEL;
  case Kind::svm:
    break;
  }
  return CL_MEM_TYPE_UNKNOWN_INTEL;
}

} // namespace

void* clHostMemAllocINTEL(cl_context context, const cl_mem_properties_intel* properties,
                          size_t size, cl_uint alignment, cl_int* errcode_ret) {
  return entry(context, errcode_ret,
               [&] { return allocate(Kind::host, context, nullptr, properties, size, alignment); });
}

void* clDeviceMemAllocINTEL(cl_context context, cl_device_id device,
                            const cl_mem_properties_intel* properties, size_t size,
                            cl_uint alignment, cl_int* errcode_ret) {
  return entry(context, errcode_ret, [&] {
    return allocate(Kind::device, context, device, properties, size, alignment);
  });
}

void* clSharedMemAllocINTEL(cl_context context, cl_device_id device,
                            const cl_mem_properties_intel* properties, size_t size,
                            cl_uint alignment, cl_int* errcode_ret) {
  return entry(context, errcode_ret, [&] {
    return allocate(Kind::shared, context, device, properties, size, alignment);
  });
}

cl_int clMemFreeINTEL(cl_context context, void* ptr) {
  return entry(context, [&] { release(context, ptr, false); });
}

cl_int clMemBlockingFreeINTEL(cl_context context, void* ptr) {
  return entry(context, [&] { release(context, ptr, true); });
}

cl_int clGetMemAllocInfoINTEL(cl_context context, const void* ptr, cl_mem_info_intel param_name,
                              size_t size, void* value, size_t* size_ret) {
  return entry(context, [&] {
    const auto found = checked(context).svm->allocations.find(reinterpret_cast<Address>(ptr));
    const Allocation allocation = found && is_usm(*found) ? *found : Allocation();
    const InfoWriter info(size, value, size_ret);
    switch (param_name) {
    case CL_MEM_ALLOC_TYPE_INTEL:
      return info.put<cl_unified_shared_memory_type_intel>(type_of(allocation.kind));
    case CL_MEM_ALLOC_BASE_PTR_INTEL:
      return info.put<Address>(allocation.addresses.begin);
    case CL_MEM_ALLOC_SIZE_INTEL:
      return info.put<size_t>(allocation.addresses.size());
    case CL_MEM_ALLOC_DEVICE_INTEL:
      return info.put<cl_device_id>(allocation.device.get());
    case CL_MEM_ALLOC_FLAGS_INTEL:
      return info.put<cl_mem_alloc_flags_intel>(allocation.flags);
    default:
      unknown_query(param_name);
    }
  });
}
