#pragma once

#include "devices/cuda/releaser.hpp"
#include "runtime/device/task.hpp"
#include "support/spares.hpp"

#include <atomic>
#include <memory>

namespace weft::cuda {

/// A card's three kinds of memory. Allocating needs its context to be current.
class Allocator {
public:
  Allocator(Releaser& releaser, uint64_t card_memory);

  Address allocate(uint64_t size);
  void free(Address address, uint64_t size) noexcept { card_spares_.give(address, size); }

  /// Host memory that the card reaches at full speed. Null if the system will pin no more.
  std::shared_ptr<void> allocate_pinned(uint64_t size);

  /// Memory that moves to whichever side uses it. All of it must fit on the card at once, since a
  /// card that has to evict managed memory can hang.
  std::shared_ptr<void> allocate_managed(uint64_t size);

private:
  template <class Attempt>
  Result retrying(Attempt attempt);
  bool leaves_room_for_managed(uint64_t size) const;

  Releaser& releaser_;
  std::atomic<uint64_t> managed_bytes_ = 0;
  Spares card_spares_;
  Spares pinned_spares_;
};

} // namespace weft::cuda
