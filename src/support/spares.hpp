#pragma once

#include "runtime/task.hpp"

#include <deque>
#include <mutex>
#include <optional>

namespace weft::cuda {

/// The driver takes longer to allocate or pin a block than a kernel takes to fill it, so the latest
/// blocks to be freed are kept for later requests.
class Spares {
public:
  /// `release` gives a block back to the driver.
  Spares(uint64_t most_bytes, std::function<void(Address)> release)
      : most_bytes_(most_bytes), release_(std::move(release)) {}

  /// What to allocate for a request. Small ones are rounded up, so that more of them match.
  static uint64_t block_size(uint64_t request);

  std::optional<Address> take(uint64_t request);
  void give(Address address, uint64_t request) noexcept;
  void clear() noexcept { keep_within(0); }

private:
  struct Block {
    Address address;
    uint64_t size;
  };

  void keep_within(uint64_t bytes) noexcept;

  const uint64_t most_bytes_;
  const std::function<void(Address)> release_;
  std::mutex mutex_;
  std::deque<Block> blocks_; ///< The latest first
  uint64_t bytes_ = 0;
};

} // namespace weft::cuda
