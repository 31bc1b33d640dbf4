// Arithmetic on the boxes of bytes that copies and fills cover.
#pragma once

#include "runtime/device/task.hpp"

namespace weft::cuda {

/// The same copy with as few rows and slices as its pitches allow.
Copy flatten(Copy copy);

/// The place of a box whose rows lie end to end from `address`.
Place packed(Address address, const Size3& extent);

/// The bytes from a box's first to its last.
uint64_t span(const Place& place, const Size3& extent);

/// A copy cut into boxes of at most `limit` bytes.
class Pieces {
public:
  Pieces(const Copy& copy, uint64_t limit);

  uint64_t size() const { return counts_[0] * counts_[1] * counts_[2]; }
  Copy operator[](uint64_t index) const;

private:
  Copy copy_;
  Size3 extent_;
  Size3 counts_;
};

void copy_on_host(const Copy& copy);
void fill_on_host(const Fill& fill);

} // namespace weft::cuda
