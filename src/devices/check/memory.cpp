#include "devices/check/memory.hpp"

#include "devices/check/host_writes.hpp"
#include "support/bytes.hpp"

#include <cstring>

namespace weft::check {
namespace {

/// A pointer of unknown origin is judged by its address, and should not reach a neighbour easily.
constexpr uint64_t gap = 1024;
/// What freed allocations may go on holding, each with a gap on both sides.
constexpr uint64_t most_freed_bytes = 64 << 20;

Address row_of(const Place& place, uint64_t row, uint64_t slice) {
  return place.address + row * place.row_pitch + slice * place.slice_pitch;
}

} // namespace

Allocation::Allocation(uint64_t size)
    : shadow(size), size_(size),
      block_(static_cast<std::byte*>(allocate_zeroed(size + max_alignment + 2 * gap))),
      begin_(reinterpret_cast<std::byte*>(
          round_up(reinterpret_cast<Address>(block_.get()) + gap, max_alignment))) {}

std::shared_ptr<Allocation> Memory::allocate(uint64_t size, std::optional<unsigned> owner) {
  const std::lock_guard lock(mutex_);
  keep_freed_within(most_freed_bytes);
  auto allocation = std::make_shared<Allocation>(size);
  allocation->owner = owner;
  return allocations_[reinterpret_cast<Address>(allocation->begin())] = allocation;
}

void Memory::free(Address address) noexcept {
  const std::lock_guard lock(mutex_);
  const auto found = allocations_.find(address);
  Allocation& allocation = *found->second;
  try {
    freed_.push_back(address);
  } catch (const std::bad_alloc&) {
    allocations_.erase(found);
    return;
  }
  allocation.is_freed = true;
  // The latest stays until the next call, however large it is.
  keep_freed_within(most_freed_bytes);
  freed_bytes_ += allocation.size() + 2 * gap;
}

void Memory::share_with_host(const std::shared_ptr<Allocation>& allocation) {
  expect_host_writes(allocation->shadow, {allocation->begin(), allocation->size()});
  const std::lock_guard lock(mutex_);
  fresh_.emplace_back(allocation, 0);
}

void Memory::notice_host_writes() {
  constexpr unsigned first_launches = 4;
  const std::lock_guard lock(mutex_);
  for (auto& [shared, launches] : fresh_) {
    if (const std::shared_ptr<Allocation> allocation = shared.lock())
      check::notice_host_writes(allocation->shadow);
    ++launches;
  }
  std::erase_if(fresh_, [](const auto& each) { return each.second == first_launches; });
}

void Memory::keep_freed_within(uint64_t bytes) {
  for (; freed_bytes_ > bytes; freed_.pop_front())
    freed_bytes_ -= allocations_.extract(freed_.front()).mapped()->size() + 2 * gap;
}

std::shared_ptr<Allocation> Memory::find_near(Address address) const {
  const std::lock_guard lock(mutex_);
  const auto below = allocations_.lower_bound(address + gap);
  if (below == allocations_.end() || address >= below->first + below->second->size() + gap)
    return nullptr;
  return below->second;
}

std::shared_ptr<Allocation> Memory::find(Address address) const {
  const std::lock_guard lock(mutex_);
  const auto below = allocations_.lower_bound(address);
  if (below == allocations_.end() || address - below->first > below->second->size())
    return nullptr;
  return below->second;
}

void Memory::run(const Copy& copy) const {
  const std::shared_ptr<Allocation> target = find(copy.to.address);
  // Like the rest of the host's memory, what it shares counts as written when it is copied.
  const std::shared_ptr<Allocation> source =
      copy.to.on_device && copy.from.on_device ? find(copy.from.address) : nullptr;
  const auto [bytes, rows, slices] = copy.extent;
  for (uint64_t slice = 0; slice < slices; ++slice)
    for (uint64_t row = 0; row < rows; ++row) {
      const Address to = row_of(copy.to, row, slice);
      const Address from = row_of(copy.from, row, slice);
      std::memmove(reinterpret_cast<void*>(to), reinterpret_cast<void*>(from), bytes);
      if (target && source)
        target->shadow.written.copy(target->offset_of(to), source->shadow.written,
                                    source->offset_of(from), bytes);
      else if (target)
        target->shadow.written.mark_from_host(target->offset_of(to), bytes);
    }
}

void Memory::run(const Fill& fill) const {
  const std::shared_ptr<Allocation> target = find(fill.to.address);
  const auto [bytes, rows, slices] = fill.extent;
  std::array<std::byte, 4096> block;
  for (size_t i = 0; i < std::min<uint64_t>(bytes, block.size()); ++i)
    block[i] = fill.pattern[i % fill.pattern_size];
  for (uint64_t slice = 0; slice < slices; ++slice)
    for (uint64_t row = 0; row < rows; ++row) {
      const Address to = row_of(fill.to, row, slice);
      for (uint64_t done = 0; done < bytes; done += block.size())
        std::memcpy(reinterpret_cast<void*>(to + done), block.data(),
                    std::min<uint64_t>(bytes - done, block.size()));
      if (target)
        target->shadow.written.mark_from_host(target->offset_of(to), bytes);
    }
}

} // namespace weft::check
