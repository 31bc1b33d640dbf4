// A form is another way to run one variant of a kernel on a card. It gives the same results as the
// plain code, and the device finds out by timing whether it is faster.
#pragma once

#include "artifact/launch.hpp"
#include "artifact/variant.hpp"

#include <string>

namespace weft {

using Shape3 = std::array<uint32_t, 3>;

/// The alignment of the card's widest accesses.
constexpr uint64_t vector_alignment = 16;

/// What a kernel's launches have had in common, and forms may take for granted.
struct LaunchPattern {
  std::vector<KnownArgument> integers;
  Size3 global{};          ///< Zeros if it varies
  bool is_aligned = false; ///< Each pointer argument is a multiple of vector_alignment

  bool operator==(const LaunchPattern&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(integers, global, is_aligned);
  }
};

constexpr uint32_t most_forms = 6;

/// The compiler lists up to most_forms for a pattern, and makes the one with this number. The code
/// has no image if there is none.
struct FormRequest {
  LaunchPattern pattern;
  uint32_t number = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(pattern, number);
  }
};

/// Which threads do the work of which work-items. A form runs as a single grid, over a box at the
/// start of the range, and the plain code runs the rest.
struct ThreadMapping {
  /// How many adjacent groups a block runs. With a `block`, how many work-items a thread runs.
  Shape3 merge{1, 1, 1};
  /// Zeros if blocks have the size of the groups. Otherwise they have nothing to do with those, and
  /// the next four fields apply.
  Shape3 block{};
  Shape3 axes{0, 1, 2};     ///< The dimension that each of the card's axes follows
  uint32_t spacing = 1;     ///< Between a thread's work-items along the first axis
  uint32_t lanes = 1;       ///< Threads that share a work-item
  uint32_t row_length = 0;  ///< If not zero, dimensions 0 and 1 are those of a flat range's rows
  bool can_reverse = false; ///< The code heeds GridHeader::block_step
  std::string name;         ///< For the log

  bool has_own_blocks() const { return block[0] != 0; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(merge, block, axes, spacing, lanes, row_length, can_reverse, name);
  }
};

} // namespace weft
