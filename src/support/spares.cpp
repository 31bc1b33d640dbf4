#include "support/spares.hpp"

#include "support/bytes.hpp"

#include <algorithm>
#include <bit>

namespace weft {
namespace {

constexpr size_t most_blocks = 256;
constexpr uint64_t smallest_step = 512;
constexpr uint64_t largest_rounded = 2 << 20;

} // namespace

Spares::Spares(uint64_t most_bytes, Release release)
    : most_bytes_(most_bytes), release_(std::move(release)) {
  // So that freeing needs no memory, even while other threads are about to trim the list.
  blocks_.reserve(2 * most_blocks);
}

uint64_t Spares::block_size(uint64_t request) {
  if (request > largest_rounded)
    return request;
  return round_up(std::max<uint64_t>(request, 1),
                  std::max(smallest_step, std::bit_floor(request) / 8));
}

std::optional<uint64_t> Spares::take(uint64_t request) {
  const std::lock_guard lock(mutex_);
  const auto spare = std::ranges::find(blocks_, block_size(request), &Block::size);
  if (spare == blocks_.end())
    return std::nullopt;
  const Block block = *spare;
  blocks_.erase(spare);
  bytes_ -= block.size;
  return block.address;
}

void Spares::give(uint64_t address, uint64_t request) noexcept {
  const uint64_t size = block_size(request);
  {
    const std::lock_guard lock(mutex_);
    // One that is too large to keep must not push the others out.
    blocks_.insert(size > most_bytes_ ? blocks_.end() : blocks_.begin(), {address, size});
    bytes_ += size;
  }
  keep_within(most_bytes_);
}

void Spares::keep_within(uint64_t bytes) noexcept {
  std::unique_lock lock(mutex_);
  while (bytes_ > bytes || blocks_.size() > most_blocks) {
    const Block oldest = blocks_.back();
    blocks_.pop_back();
    bytes_ -= oldest.size;
    lock.unlock();
    release_(oldest.address, oldest.size);
    lock.lock();
  }
}

} // namespace weft
