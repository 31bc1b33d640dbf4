// What the checker knows about each byte of a block of memory.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <span>

namespace weft::check {

struct FreeMemory {
  void operator()(void* memory) const { std::free(memory); }
};

/// Zeros, whose pages cost nothing until they are touched. Throws std::bad_alloc.
template <class T>
using Zeroed = std::unique_ptr<T[], FreeMemory>;
void* allocate_zeroed(uint64_t bytes);

/// One bit for each byte: whether anything has written it. Thread-safe.
class WrittenBytes {
public:
  explicit WrittenBytes(uint64_t size);

  bool all(uint64_t offset, uint64_t size) const {
    return everything_ || for_each_part(offset, size, [](const Bits& bits, uint8_t mask) {
             return (bits.load(std::memory_order_relaxed) & mask) == mask;
           });
  }

  bool everything() const { return everything_; }

  bool whole_word(uint64_t word) const {
    return everything_ ||
           (bits_[word / 2].load(std::memory_order_relaxed) >> word % 2 * 4 & 0xf) == 0xf;
  }

  void mark(uint64_t offset, uint64_t size) {
    if (!everything_)
      for_each_part(offset, size, [](Bits& bits, uint8_t mask) {
        if (mask == 0xff)
          bits.store(mask, std::memory_order_relaxed);
        else if ((bits.load(std::memory_order_relaxed) & mask) != mask)
          bits.fetch_or(mask, std::memory_order_relaxed);
        return true;
      });
  }

  bool none(uint64_t offset, uint64_t size) const;

  enum class Share : uint8_t { none, some, all };

  /// These are not thread-safe, and quick for long runs.
  Share share_of(uint64_t offset, uint64_t size) const;
  void mark_from_host(uint64_t offset, uint64_t size);
  void copy(uint64_t offset, const WrittenBytes& from, uint64_t from_offset, uint64_t size);
  void clear(uint64_t size);

private:
  using Bits = std::atomic<uint8_t>;

  /// Stops, and returns false, when `visit` does.
  template <class Visit>
  bool for_each_part(uint64_t offset, uint64_t size, const Visit& visit) const {
    for (const uint64_t end = offset + size; offset < end; offset = (offset | 7) + 1) {
      const uint64_t count = std::min<uint64_t>(end - offset, 8);
      if (!visit(bits_[offset / 8], static_cast<uint8_t>(((1U << count) - 1) << offset % 8)))
        return false;
    }
    return true;
  }

  uint64_t size_;
  bool everything_ = false;
  Zeroed<Bits> bits_;
};

/// One access to a 4-byte word.
class Record {
public:
  enum Kind : uint64_t { read = 0, write = 1, atomic_read = 2, atomic_write = 3 };
  static constexpr uint32_t last_epoch = (1 << 13) - 1;
  static constexpr uint32_t last_line = (1 << 13) - 1;

  Record() = default;
  Record(uint32_t item, uint32_t epoch, uint32_t line, Kind kind)
      : bits_(item | uint64_t{epoch} << 32 | uint64_t{line <= last_line ? line : 0} << 45 |
              kind << 58) {}

  Record with_bytes(unsigned mask) const { return Record(bits_ | uint64_t{mask} << 60); }

  /// Work-items are numbered from 1, on and on through all launches, so old records need no
  /// erasing.
  uint32_t item() const { return static_cast<uint32_t>(bits_); }
  /// How many barriers the work-item had passed.
  uint32_t epoch() const { return bits_ >> 32 & last_epoch; }
  uint32_t line() const { return bits_ >> 45 & last_line; }
  Kind kind() const { return static_cast<Kind>(bits_ >> 58 & 3); }
  unsigned bytes() const { return bits_ >> 60; }
  bool is_whole(Kind wanted) const { return bits_ >> 58 == (0xf << 2 | wanted); }
  bool writes() const { return (kind() & write) != 0; }
  bool is_atomic() const { return (kind() & atomic_read) != 0; }

private:
  explicit Record(uint64_t bits) : bits_(bits) {}

  uint64_t bits_;
};

/// Four records for each word. A plain write of the whole word goes to the first, other accesses to
/// the whole word to the second, and an access to a part to that of its first byte. The last two
/// lie apart, so that they take no memory unless they are used.
class History {
public:
  using Slot = std::atomic<Record>;

  explicit History(uint64_t size) : size_(size) {}

  /// Comes before any use in a launch. Records of another `numbering` of work-items are dropped.
  void prepare(uint64_t numbering);

  Slot* low_slots(uint64_t word) const { return &low_[2 * word]; }
  Slot* high_slots(uint64_t word) const { return &high_[2 * word]; }

  std::atomic<bool> uses_high_slots = false;

private:
  uint64_t size_;
  std::mutex mutex_;
  uint64_t numbering_ = 0;
  Zeroed<Slot> low_;
  Zeroed<Slot> high_;
};

struct Shadow {
  explicit Shadow(uint64_t size) : written(size), history(size) {}

  WrittenBytes written;
  History history;
  std::span<const std::byte> shared_with_host; ///< See host_writes.hpp; empty for other memory
};

} // namespace weft::check
