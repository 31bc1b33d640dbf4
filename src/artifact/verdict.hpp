#pragma once

#include "artifact/ptx_form.hpp"
#include "support/bytes.hpp"

namespace weft {

/// Ranges within a factor of two of each other: the bits of each global size.
using SizeClass = std::array<uint8_t, 3>;

/// A form as the driver has compiled it for one kind of card.
struct FormBinary {
  Bytes cubin;
  ThreadMapping mapping;
  uint32_t local_memory = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(cubin, mapping, local_memory);
  }
};

/// What timing has shown for some of a variant's launches. The cache keeps it for later processes.
struct Verdict {
  LaunchPattern pattern;
  SizeClass size{};
  FormBinary best; ///< Empty for the plain code

  template <class Archive>
  void serialize(Archive& archive) {
    archive(pattern, size, best);
  }
};

} // namespace weft
