#pragma once

#include "devices/cuda/driver.hpp"
#include "runtime/device/task.hpp"

#include <mutex>
#include <vector>

namespace weft::cuda {

/// A few pinned blocks, through which small transfers pass without the help of another thread.
class BlockPool {
public:
  static constexpr uint64_t block_size = 256 << 10;

  /// 0 if all are in use.
  Address take() {
    const std::lock_guard lock(mutex_);
    if (spare_.empty() && allocations_ < most_allocations)
      grow();
    if (spare_.empty())
      return 0;
    const Address block = spare_.back();
    spare_.pop_back();
    return block;
  }

  void give_back(Address block) {
    const std::lock_guard lock(mutex_);
    spare_.push_back(block);
  }

private:
  static constexpr uint64_t blocks_at_once = 8;
  static constexpr unsigned most_allocations = 8;

  void grow() {
    void* memory = nullptr;
    if (driver().cuMemHostAlloc(&memory, blocks_at_once * block_size, 0) != Result::success)
      return;
    ++allocations_;
    for (uint64_t index = 0; index < blocks_at_once; ++index)
      spare_.push_back(reinterpret_cast<Address>(memory) + index * block_size);
  }

  std::mutex mutex_;
  std::vector<Address> spare_;
  unsigned allocations_ = 0;
};

} // namespace weft::cuda
