#include "runtime/memory/memory.hpp"

#include "runtime/memory/host_memory.hpp"
#include "runtime/memory/mapped_regions.hpp"
#include "runtime/memory/svm.hpp"
#include "runtime/races/order.hpp"

namespace weft {

Memory::Memory(Context& context, cl_mem_flags flags, uint64_t size, void* host_pointer)
    : context_(&context), size_(size), flags_(flags), host_pointer_(host_pointer) {
  std::shared_ptr<void> host;
  if (host_pointer)
    host = std::shared_ptr<void>(host_pointer, [](void*) {});
  else if (flags & CL_MEM_ALLOC_HOST_PTR)
    host = allocate_host(context, size, Device::HostMemory::fast_transfer);
  storage_ = std::make_shared<Storage>(context, size, std::move(host));

  const std::optional<Allocation> allocation =
      host_pointer ? context.svm->allocations.find(reinterpret_cast<Address>(host_pointer))
                   : std::nullopt;
  if (allocation && allocation->kind != Allocation::Kind::device)
    storage_->share_host_copy();
  else if (host_pointer)
    storage_->written(host_location, {0, size});
  else if (context.locations() == 1)
    storage_->address(host_location); // A lack of memory is best reported now.
}

Memory::Memory(Memory& parent, cl_mem_flags flags, uint64_t offset, uint64_t size)
    : context_(parent.context_), parent_(&parent), storage_(parent.storage_),
      offset_(parent.offset_ + offset), size_(size), flags_(flags),
      host_pointer_(parent.host_pointer_ ? static_cast<char*>(parent.host_pointer_) + offset
                                         : nullptr) {}

Memory::~Memory() {
  if (!mappings_.empty() && checking())
    forget_mapping(*this, nullptr);
  if (has_addresses_)
    for (const Address address : device_addresses())
      context_->svm->buffers.take(address, [&](const auto& entry) { return entry.buffer == this; });
  // The callback tells the application that the object's commands are complete.
  if (context_->order && !destructor_callbacks.empty())
    context_->order->reveal_all_finished();
  destructor_callbacks.run();
}

void Memory::publish_addresses() {
  const std::vector<Address> addresses = device_addresses();
  has_addresses_ = true;
  for (const Address address : addresses)
    context_->svm->buffers.add({{address, address + size_}, this});
}

std::vector<Address> Memory::device_addresses() const {
  std::vector<Address> addresses;
  for (const Ref<DeviceHandle>& device : context_->devices())
    addresses.push_back(storage_->address(context_->location_of(*device)) + offset_);
  return addresses;
}

void Memory::add_mapping(Mapping mapping) {
  const std::lock_guard lock(mutex_);
  if (checking())
    note_mapping(*this, mapping);
  mappings_.emplace(mapping.pointer, mapping);
}

std::optional<Memory::Mapping> Memory::take_mapping(const void* pointer) {
  const std::lock_guard lock(mutex_);
  const auto found = mappings_.find(pointer);
  if (found == mappings_.end())
    return std::nullopt;
  if (checking())
    forget_mapping(*this, pointer);
  return mappings_.extract(found).mapped();
}

size_t Memory::mappings() const {
  const std::lock_guard lock(mutex_);
  return mappings_.size();
}

uint32_t Sampler::flags() const {
  // Clang numbers the addressing modes in the API's order, in steps of two.
  return (normalised ? 1 : 0) | (addressing - CL_ADDRESS_NONE) << 1 |
         (filter == CL_FILTER_LINEAR ? 0x20 : 0x10);
}

} // namespace weft
