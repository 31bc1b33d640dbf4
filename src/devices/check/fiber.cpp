#include "devices/check/fiber.hpp"

#include "support/bytes.hpp"

#include <new>

namespace weft::check {

void Stacks::reserve(uint64_t count, uint64_t bytes) {
  // The odd cache lines keep the stacks from competing for the same cache sets.
  const uint64_t stride = round_up(bytes, 4096) + 7 * 64;
  if (count * stride > pages_.size()) {
    Pages larger(count * stride);
    if (!larger)
      throw std::bad_alloc();
    pages_ = std::move(larger);
    avoid_huge_pages(pages_.start(), pages_.size());
  }
  free_.clear();
  for (uint64_t index = count; index > 0; --index)
    free_.push_back(pages_.start() + index * stride);
}

} // namespace weft::check
