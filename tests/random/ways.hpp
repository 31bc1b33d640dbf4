// The ways in which Weft can run a kernel.
#pragma once

#include "builder.hpp"

#include <span>

namespace weft::random {

struct Way {
  enum Device : uint8_t { cpu, checker, simulated_card, card };

  std::string name;
  std::string description;
  Device device = cpu;
  std::vector<std::pair<const char*, const char*>> settings{};
  /// The seed chooses one of these to add to a program's options.
  std::vector<std::string> options{""};
  Wishes wishes{};
  bool through_spirv = false;
  bool plants_faults = false;
};

std::span<const Way> ways();

} // namespace weft::random
