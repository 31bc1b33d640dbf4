#include "devices/cuda/allocator.hpp"

#include "support/error.hpp"

#include <CL/cl.h>

#include <algorithm>

namespace weft::cuda {
namespace {

constexpr size_t most_spares = 256;

void check_allocation(Result result, uint64_t size) {
  if (result == Result::out_of_memory)
    throw Error(CL_MEM_OBJECT_ALLOCATION_FAILURE,
                "the GPU has no room for another " + std::to_string(size) + " bytes");
  check(result, "allocate memory");
}

} // namespace

template <class Attempt>
Result Allocator::retrying(Attempt attempt) {
  const Result result = attempt();
  if (result != Result::out_of_memory)
    return result;
  keep_spares_within(0);
  releaser_.flush();
  return attempt();
}

/// Managed memory that is already on the card counts twice, which errs on the safe side.
bool Allocator::leaves_room_for_managed(uint64_t size) const {
  size_t available = 0, total = 0;
  check(driver().cuMemGetInfo_v2(&available, &total), "measure its memory");
  return size <= available && managed_bytes_ <= available - size;
}

Address Allocator::allocate(uint64_t size) {
  {
    const std::lock_guard lock(mutex_);
    if (const auto spare = std::ranges::find(spares_, size, &Block::size); spare != spares_.end()) {
      const Address reused = spare->address;
      spares_.erase(spare);
      spare_bytes_ -= size;
      return reused;
    }
  }
  Address address = 0;
  const Result result = retrying([&] {
    if (managed_bytes_ && !leaves_room_for_managed(size))
      return Result::out_of_memory;
    return driver().cuMemAlloc_v2(&address, std::max<uint64_t>(size, 1));
  });
  check_allocation(result, size);
  return address;
}

void Allocator::free(Address address, uint64_t size) noexcept {
  {
    const std::lock_guard lock(mutex_);
    // One that is too large to keep must not push the others out.
    spares_.insert(size > most_spare_bytes_ ? spares_.end() : spares_.begin(), {address, size});
    spare_bytes_ += size;
  }
  keep_spares_within(most_spare_bytes_);
}

void Allocator::keep_spares_within(uint64_t bytes) noexcept {
  std::unique_lock lock(mutex_);
  while (spare_bytes_ > bytes || spares_.size() > most_spares) {
    const Block oldest = spares_.back();
    spares_.pop_back();
    spare_bytes_ -= oldest.size;
    lock.unlock();
    releaser_.release([oldest] { driver().cuMemFree_v2(oldest.address); });
    lock.lock();
  }
}

std::shared_ptr<void> Allocator::allocate_pinned(uint64_t size) {
  void* pointer = nullptr;
  if (retrying([&] { return driver().cuMemHostAlloc(&pointer, size, host_memory_portable); }) !=
      Result::success)
    return nullptr;
  return {pointer, [this](void* memory) {
            releaser_.release([memory] { driver().cuMemFreeHost(memory); });
          }};
}

std::shared_ptr<void> Allocator::allocate_managed(uint64_t size) {
  Address address = 0;
  const Result result = retrying([&] {
    return leaves_room_for_managed(size) ? driver().cuMemAllocManaged(&address, size, attach_global)
                                         : Result::out_of_memory;
  });
  check_allocation(result, size);
  managed_bytes_ += size;
  return {reinterpret_cast<void*>(address), [this, address, size](void*) {
            releaser_.release([this, address, size] {
              driver().cuMemFree_v2(address);
              managed_bytes_ -= size;
            });
          }};
}

} // namespace weft::cuda
