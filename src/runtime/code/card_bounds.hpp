#pragma once

#include "artifact/card_bounds.hpp"
#include "runtime/device/device.hpp"

#include <map>
#include <mutex>

namespace weft {

/// What the launches of one piece of PTX with bounds checks share. See artifact/card_bounds.hpp.
class CardBounds {
public:
  CardBounds(Device& device, KernelInfo kernel, BoundsInfo info);

  /// With the added arguments.
  const KernelInfo& kernel() const { return kernel_; }
  const BoundsInfo& info() const { return info_; }

  /// Pinned memory for one launch, which starts with empty records. Pinning is slow, so it is kept
  /// for the next. Both are thread-safe.
  std::span<std::byte> take_memory(uint64_t size);
  void return_memory(std::span<std::byte> memory);

private:
  Device& device_;
  KernelInfo kernel_;
  BoundsInfo info_;

  std::mutex mutex_;
  std::vector<std::shared_ptr<void>> blocks_;
  std::map<uint64_t, std::vector<std::byte*>> spare_; ///< By size, a power of two
};

} // namespace weft
