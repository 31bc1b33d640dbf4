#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace weft {

/// A set of addresses, built in ascending order. It holds a mask for each block of 64 bytes, and
/// one entry for neighbours with the same mask, so every second float costs as little as all of
/// them.
class ByteSet {
public:
  static constexpr uint64_t block_size = 64;

  struct Piece {
    uint64_t address;
    uint64_t size;
  };

  /// These two take no block before the last one so far.
  void append(uint64_t address, uint64_t size);
  /// Bit i stands for the address `block * block_size + i`.
  void append_block(uint64_t block, uint64_t mask) { append_blocks({block, block + 1, mask}); }

  void add(const ByteSet& other);
  /// Makes each address an offset from `base`, a multiple of block_size.
  void rebase(uint64_t base);

  bool empty() const { return runs_.empty(); }
  /// Not for an empty set.
  uint64_t front() const;
  size_t memory() const { return runs_.size() * sizeof(Run); }

  /// The first bytes that are in both, as far as they follow each other.
  std::optional<Piece> first_shared_with(const ByteSet& other) const;
  bool operator==(const ByteSet&) const = default;

private:
  struct Run {
    uint64_t begin;
    uint64_t end;
    uint64_t mask;

    bool operator==(const Run&) const = default;
  };

  void append_blocks(Run run);

  std::vector<Run> runs_;
};

} // namespace weft
