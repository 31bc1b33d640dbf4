#pragma once

#include "artifact/reach.hpp"
#include "runtime/graph/command.hpp"

namespace weft {

class LoadedKernel;

/// What a launch that could gain from being part of a chain shows of itself.
struct Link {
  const LoadedKernel* kernel;
  const Reach* reach;
  const Launch& launch;
  std::span<const Command::Access> accesses;
  Liberty liberty;         ///< At least `replay`, and no more than the kernel's
  const char* restriction; ///< Why it has no more
  bool is_brief;           ///< As Device::is_brief says
  uint64_t expected_ns;    ///< A rough guess
};

/// Tells `weft trace` why a launch is not fused. The reason follows the kernel's name.
void trace_unfused(std::string_view kernel, std::string_view reason, Device& device);

} // namespace weft
