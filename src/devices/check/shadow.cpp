#include "devices/check/shadow.hpp"

#include "support/bytes.hpp"
#include "support/os/pages.hpp"

#include <cstring>
#include <utility>

namespace weft::check {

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
  mark(offset, size);
}

void WrittenBytes::copy(uint64_t offset, const WrittenBytes& from, uint64_t from_offset,
                        uint64_t size) {
  if (from.all(from_offset, size))
    return mark_from_host(offset, size);
  if (std::exchange(everything_, false))
    mark(0, size_);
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
