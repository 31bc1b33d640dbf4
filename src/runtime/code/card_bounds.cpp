#include "runtime/code/card_bounds.hpp"

#include <bit>
#include <cstring>

namespace weft {

CardBounds::CardBounds(Device& device, KernelInfo kernel, BoundsInfo info)
    : device_(device), kernel_(std::move(kernel)), info_(std::move(info)) {
  add_bounds_arguments(kernel_, info_);
}

std::span<std::byte> CardBounds::take_memory(uint64_t size) {
  constexpr uint64_t least_block = 64 << 10;
  size = std::bit_ceil(size);
  const std::lock_guard lock(mutex_);
  std::vector<std::byte*>& spare = spare_[size];
  if (spare.empty()) {
    const uint64_t bytes = std::max(size, least_block);
    void* const block =
        blocks_.emplace_back(device_.allocate_host(bytes, Device::HostMemory::resident)).get();
    for (uint64_t offset = 0; offset < bytes; offset += size)
      spare.push_back(static_cast<std::byte*>(block) + offset);
  }
  const std::span memory(spare.back(), size);
  spare.pop_back();
  std::memset(memory.data(), 0, info_.sites.size() * sizeof(BoundsRecord));
  return memory;
}

void CardBounds::return_memory(std::span<std::byte> memory) {
  const std::lock_guard lock(mutex_);
  spare_[memory.size()].push_back(memory.data());
}

} // namespace weft
