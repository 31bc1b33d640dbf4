#pragma once

#include <cstdint>
#include <vector>

namespace weft::compiler::cpu {

/// For each lane, its value minus the first lane's: in bytes for a pointer, and for an integer the
/// difference in its own width, sign-extended.
using Offsets = std::vector<int64_t>;

/// How a value differs between the lanes of one vector.
///
/// An exact shape stands for a number called the base. Each lane that is running, and whose value
/// is not poison, holds the base plus its offset, wrapped to the value's width. If the first lane
/// is idle, the base is what it would need to hold for that, which may be a value that no work-item
/// can have: -1 under `if (x > 0)`, or one past a limit that the running lanes keep.
struct Shape {
  enum Kind : uint8_t {
    unknown, ///< Not yet seen, or poison
    exact,
    guessed, ///< The offsets usually hold, which code must test
    varying,
  };

  Kind kind = unknown;
  /// The base is known modulo 2^known_bits. They never include the sign bit.
  uint8_t known_bits = 0;
  uint64_t residue = 0;
  Offsets offsets; ///< Empty if they are all zero

  bool is_uniform() const { return is_exact() && offsets.empty(); }
  bool is_exact() const { return kind <= exact; }
  int64_t offset(unsigned lane) const { return offsets.empty() ? 0 : offsets[lane]; }
  bool operator==(const Shape&) const = default;
};

/// The values that an integer can have, read as signed; both ends are included.
struct ValueRange {
  int64_t low = INT64_MIN;
  int64_t high = INT64_MAX;
};

} // namespace weft::compiler::cpu
