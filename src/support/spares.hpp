#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

namespace weft {

/// Fresh memory, from the system or from a driver, costs more than most kernels. So the latest
/// blocks to be freed are kept for later requests.
class Spares {
public:
  /// Gives a block back to where it came from.
  using Release = std::function<void(uint64_t address, uint64_t size)>;

  Spares(uint64_t most_bytes, Release release);

  /// What to allocate for a request. Small ones are rounded up, so that more of them match.
  static uint64_t block_size(uint64_t request);

  std::optional<uint64_t> take(uint64_t request);
  void give(uint64_t address, uint64_t request) noexcept;
  void clear() noexcept { keep_within(0); }

private:
  struct Block {
    uint64_t address;
    uint64_t size;
  };

  void keep_within(uint64_t bytes) noexcept;

  const uint64_t most_bytes_;
  const Release release_;
  std::mutex mutex_;
  std::vector<Block> blocks_; ///< The latest first
  uint64_t bytes_ = 0;
};

} // namespace weft
