#include "devices/check/shadow.hpp"

#include "support/bytes.hpp"
#include "support/os/pages.hpp"

#include <cstring>
#include <utility>

namespace weft::check {

namespace {

/// A run of bytes, as those before and after its whole bytes of bits, and those.
struct Split {
  Split(uint64_t offset, uint64_t size)
      : head(std::min(size, -offset % 8)), first((offset + head) / 8), count((size - head) / 8),
        tail((size - head) % 8) {}

  uint64_t head, first, count, tail;
};

} // namespace

void* allocate_zeroed(uint64_t bytes) {
  void* const memory = std::calloc(bytes + 1, 1);
  if (memory == nullptr)
    throw std::bad_alloc();
  if (const auto start = reinterpret_cast<uintptr_t>(memory); bytes >= 2 * huge_page_bytes)
    prefer_huge_pages(reinterpret_cast<void*>(round_up(start, huge_page_bytes)),
                      bytes - huge_page_bytes);
  return memory;
}

WrittenBytes::WrittenBytes(uint64_t size)
    : size_(size), bits_(static_cast<Bits*>(allocate_zeroed(divide_up(size, 8)))) {}

bool WrittenBytes::none(uint64_t offset, uint64_t size) const {
  return !everything_ && for_each_part(offset, size, [](const Bits& bits, uint8_t mask) {
    return (bits.load(std::memory_order_relaxed) & mask) == 0;
  });
}

void WrittenBytes::mark_from_host(uint64_t offset, uint64_t size) {
  everything_ |= size == size_;
  if (everything_)
    return;
  const Split split(offset, size);
  mark(offset, split.head);
  std::memset(static_cast<void*>(&bits_[split.first]), 0xff, split.count);
  mark(offset + size - split.tail, split.tail);
}

WrittenBytes::Share WrittenBytes::share_of(uint64_t offset, uint64_t size) const {
  if (everything_ || size == 0)
    return Share::all;
  const Split split(offset, size);
  const auto* const middle = reinterpret_cast<const uint8_t*>(&bits_[split.first]);
  const auto is_all = [&](uint8_t bits) {
    return split.count == 0 ||
           (middle[0] == bits && std::memcmp(middle, middle + 1, split.count - 1) == 0);
  };
  const uint64_t last = offset + size - split.tail;
  if (all(offset, split.head) && all(last, split.tail) && is_all(0xff))
    return Share::all;
  return none(offset, split.head) && none(last, split.tail) && is_all(0) ? Share::none
                                                                         : Share::some;
}

void WrittenBytes::copy(uint64_t offset, const WrittenBytes& from, uint64_t from_offset,
                        uint64_t size) {
  if (from.share_of(from_offset, size) == Share::all)
    return mark_from_host(offset, size);
  if (std::exchange(everything_, false))
    std::memset(static_cast<void*>(bits_.get()), 0xff, divide_up(size_, 8));
  for (uint64_t i = 0; i < size; ++i) {
    Bits& bits = bits_[(offset + i) / 8];
    const unsigned bit = 1U << (offset + i) % 8;
    const unsigned others = bits.load(std::memory_order_relaxed) & ~bit;
    bits.store(others | (from.all(from_offset + i, 1) ? bit : 0), std::memory_order_relaxed);
  }
}

void WrittenBytes::clear(uint64_t size) {
  std::memset(static_cast<void*>(bits_.get()), 0, divide_up(size, 8));
}

void History::prepare(uint64_t numbering) {
  const std::lock_guard lock(mutex_);
  if (low_ && numbering == numbering_)
    return;
  const uint64_t bytes = divide_up(size_, 4) * 2 * sizeof(Slot);
  high_.reset(static_cast<Slot*>(allocate_zeroed(bytes)));
  low_.reset(static_cast<Slot*>(allocate_zeroed(bytes)));
  numbering_ = numbering;
}

} // namespace weft::check
