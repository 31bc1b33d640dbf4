#include "devices/cuda/allocator.hpp"

#include "support/error.hpp"

#include <CL/cl.h>

namespace weft::cuda {
namespace {

constexpr uint64_t most_spare_pinned_bytes = 256 << 20;

void check_allocation(Result result, uint64_t size) {
  if (result == Result::out_of_memory)
    throw Error(CL_MEM_OBJECT_ALLOCATION_FAILURE,
                "the GPU has no room for another " + std::to_string(size) + " bytes");
  check(result, "allocate memory");
}

} // namespace

Allocator::Allocator(Releaser& releaser, uint64_t card_memory)
    : releaser_(releaser),
      card_spares_(card_memory / 32,
                   [&releaser](Address block, uint64_t /*size*/) {
                     releaser.release([block] { driver().cuMemFree_v2(block); });
                   }),
      pinned_spares_(most_spare_pinned_bytes, [&releaser](Address block, uint64_t /*size*/) {
        releaser.release([block] { driver().cuMemFreeHost(reinterpret_cast<void*>(block)); });
      }) {}

template <class Attempt>
Result Allocator::retrying(Attempt attempt) {
  const Result result = attempt();
  if (result != Result::out_of_memory)
    return result;
  card_spares_.clear();
  pinned_spares_.clear();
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
  if (const std::optional<Address> spare = card_spares_.take(size))
    return *spare;
  Address address = 0;
  const Result result = retrying([&] {
    if (managed_bytes_ && !leaves_room_for_managed(size))
      return Result::out_of_memory;
    return driver().cuMemAlloc_v2(&address, Spares::block_size(size));
  });
  check_allocation(result, size);
  return address;
}

std::shared_ptr<void> Allocator::allocate_pinned(uint64_t size) {
  void* pointer = reinterpret_cast<void*>(pinned_spares_.take(size).value_or(0));
  const auto pin = [&] {
    return driver().cuMemHostAlloc(&pointer, Spares::block_size(size), host_memory_portable);
  };
  if (!pointer && retrying(pin) != Result::success)
    return nullptr;
  return {pointer, [this, size](void* memory) {
            pinned_spares_.give(reinterpret_cast<Address>(memory), size);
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
