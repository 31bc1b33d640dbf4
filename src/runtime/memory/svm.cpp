#include "runtime/memory/svm.hpp"

#include "runtime/memory/host_memory.hpp"

namespace weft {

std::shared_ptr<void> allocate_block(const Context& context, Allocation::Kind kind,
                                     DeviceHandle* device, uint64_t size) {
  if (kind == Allocation::Kind::host)
    return allocate_host(context, size, Device::HostMemory::resident);
  if (kind != Allocation::Kind::device) {
    if (auto block =
            device ? device->device().allocate_host(size, Device::HostMemory::shared) : nullptr)
      return block;
    return allocate_host(context, size, Device::HostMemory::shared);
  }
  if (device->info().shares_host_memory)
    return allocate_host_memory(size);
  return {reinterpret_cast<void*>(device->device().allocate(size)),
          [owner = Ref<DeviceHandle>(device), size](void* block) {
            owner->device().free(reinterpret_cast<Address>(block), size);
          }};
}

} // namespace weft
