#pragma once

#include "devices/cuda/releaser.hpp"
#include "runtime/task.hpp"

#include <atomic>
#include <deque>
#include <memory>

namespace weft::cuda {

/// A card's three kinds of memory. Allocating needs its context to be current.
class Allocator {
public:
  Allocator(Releaser& releaser, uint64_t card_memory)
      : releaser_(releaser), most_spare_bytes_(card_memory / 32) {}

  /// The driver takes as long to allocate a buffer as a kernel takes to fill it, so the latest
  /// blocks to be freed are kept for requests of the same size.
  Address allocate(uint64_t size);
  void free(Address address, uint64_t size) noexcept;

  /// Host memory that the card reaches at full speed. Null if the system will pin no more.
  std::shared_ptr<void> allocate_pinned(uint64_t size);

  /// Memory that moves to whichever side uses it. All of it must fit on the card at once, since a
  /// card that has to evict managed memory can hang.
  std::shared_ptr<void> allocate_managed(uint64_t size);

private:
  struct Block {
    Address address;
    uint64_t size;
  };

  void keep_spares_within(uint64_t bytes) noexcept;
  template <class Attempt>
  Result retrying(Attempt attempt);
  bool leaves_room_for_managed(uint64_t size) const;

  Releaser& releaser_;
  std::atomic<uint64_t> managed_bytes_ = 0;

  const uint64_t most_spare_bytes_;
  std::mutex mutex_;
  std::deque<Block> spares_; ///< The latest first
  uint64_t spare_bytes_ = 0;
};

} // namespace weft::cuda
