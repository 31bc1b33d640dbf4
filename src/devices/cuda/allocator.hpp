#pragma once

#include "devices/cuda/releaser.hpp"
#include "runtime/task.hpp"

#include <atomic>
#include <memory>

namespace weft::cuda {

/// A card's three kinds of memory. Allocating needs its context to be current.
class Allocator {
public:
  explicit Allocator(Releaser& releaser) : releaser_(releaser) {}

  Address allocate(uint64_t size);
  void free(Address address) noexcept;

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
};

} // namespace weft::cuda
