#pragma once

#include "compiler/cpu/plan/costs.hpp"
#include "compiler/cpu/scalar/bind_launch.hpp"

namespace weft::compiler::cpu {

/// What limits a region's layout, beside its costs.
struct Room {
  const Geometry& geometry;
  const CpuProfile& profile;
  size_t regions = 1; ///< In the whole kernel
  bool may_stack_rows = false;
  unsigned most_parts = 8;
  bool may_stream = false; ///< It would write past the caches, if a step filled whole lines
};

/// Blocks work-items for the registers. Several vectors in flight hide the latency of a long chain,
/// and share what they have in common: in a matrix product, the parts of a row load one factor once
/// and those of a column the other. The block doubles for as long as that gains and fits.
Layout choose_parts(unsigned width, const Costs& costs, const Room& room);

} // namespace weft::compiler::cpu
