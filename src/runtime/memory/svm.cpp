#include "runtime/memory/svm.hpp"

namespace weft {

void SvmAllocations::add(std::shared_ptr<void> block, uint64_t size) {
  const auto start = reinterpret_cast<uintptr_t>(block.get());
  const std::lock_guard lock(mutex_);
  allocations_.emplace(start, Allocation{std::move(block), size});
}

bool SvmAllocations::remove(const void* start) {
  std::unique_lock lock(mutex_);
  const auto removed = allocations_.extract(reinterpret_cast<uintptr_t>(start));
  lock.unlock();
  return !removed.empty();
}

std::optional<Interval> SvmAllocations::find(uintptr_t address) const {
  const std::lock_guard lock(mutex_);
  const auto next = allocations_.upper_bound(address);
  if (next == allocations_.begin())
    return std::nullopt;
  const auto& [start, allocation] = *std::prev(next);
  if (address - start >= allocation.size)
    return std::nullopt;
  return Interval{start, start + allocation.size};
}

std::optional<uint64_t> SvmAllocations::room_after(const void* pointer) const {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  const auto found = find(address);
  return found ? std::optional(found->end - address) : std::nullopt;
}

} // namespace weft
