#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace weft {

/// An argument with a known value: an integer, a sampler's flags or an image's format.
struct KnownArgument {
  uint32_t index = 0;
  uint64_t value = 0;

  bool operator==(const KnownArgument&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(index, value);
  }
};

/// Facts about a launch that machine code may rely on. The default variant relies on none.
struct Variant {
  /// The size of every group, none being partial; zeros if unknown.
  std::array<uint32_t, 3> local_size{};
  bool zero_offset = false;
  /// Offset plus global size is at most small_id_limit in each dimension.
  bool small_ids = false;
  /// No buffer or image that the kernel may write overlaps another argument.
  bool distinct_buffers = false;
  /// Every global object that the kernel can reach is at most small_id_limit bytes long.
  bool small_buffers = false;
  std::vector<KnownArgument> known_arguments;

  bool operator==(const Variant&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(local_size, zero_offset, small_ids, distinct_buffers, small_buffers, known_arguments);
  }
};

/// Leaves room below 2^31 for the lanes that run past the end of a range.
constexpr uint64_t small_id_limit = (1ULL << 31) - (1ULL << 16);

} // namespace weft
