#pragma once

#include "runtime/chains/footprints.hpp"
#include "runtime/commands/launch_command.hpp"
#include "runtime/graph/link.hpp"

namespace weft::chains {

inline bool is_buffer(const ArgumentInfo& argument) {
  return argument.kind == ArgumentInfo::Kind::global ||
         argument.kind == ArgumentInfo::Kind::constant;
}

/// A launch of a chain, with what is known of the memory that it touches.
struct Member {
  const Link* link = nullptr;
  std::vector<Interval> buffers; ///< For each argument; empty unless it is a buffer
  std::optional<Footprints> footprints;
  /// Of its buffers, those that nobody can read after it.
  std::vector<Interval> last_uses;
  /// It repeats an earlier launch, whose inputs have not changed. Only a loop that times a kernel
  /// does that, and it would learn nothing if the repeats were fused away.
  bool repeats = false;

  const KernelInfo& kernel() const { return link->kernel->info(); }
  const Launch& launch() const { return link->launch; }
};

/// The buffers that the application has released, and that only these launches still hold.
std::vector<const Memory*> abandoned_buffers(std::span<const Link* const> chain);

std::vector<Member> describe_members(std::span<const Link* const> chain,
                                     std::span<const Memory* const> abandoned);

} // namespace weft::chains
