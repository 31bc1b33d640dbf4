#pragma once

#include "artifact/facts.hpp"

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

/// What machine code may take for granted about a launch. The default variant relies on nothing.
struct Variant {
  /// The size of every group, none being partial; zeros if unknown.
  std::array<uint32_t, 3> local_size{};
  FactSet facts;
  std::vector<KnownArgument> known_arguments;

  bool has(Fact fact) const { return facts.has(fact); }
  bool operator==(const Variant&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(local_size, facts, known_arguments);
  }
};

} // namespace weft
