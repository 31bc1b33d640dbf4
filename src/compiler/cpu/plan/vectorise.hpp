#pragma once

#include "compiler/cpu/plan/wide_helpers.hpp"
#include "compiler/cpu/prepare/narrow_indices.hpp"
#include "compiler/cpu/scalar/bind_launch.hpp"
#include "compiler/cpu/widen/widen.hpp"
#include <llvm/Target/TargetMachine.h>

namespace weft::compiler::cpu {

/// The functions that run a region. At least one is there.
struct RegionCode {
  Layout layout;
  /// Runs a whole step of the layout; if there is a general function, only one that is inside the
  /// range.
  llvm::Function* fast = nullptr;
  bool may_decline = false;
  /// Runs one part, whose lanes may reach past Parameter::x_end.
  llvm::Function* general = nullptr;
  bool may_pause = false; ///< See take_turns.hpp
  /// Why the region could not be vectorised, as opposed to being faster as it is.
  std::string obstacle;
  std::optional<Remark::Kind> preference; ///< Why it is faster as it is
};

struct VectoriseOptions {
  Geometry geometry;
  ObjectSizes sizes;
  WidenOptions widening; ///< Its layout is chosen for each region
  llvm::TargetMachine* machine = nullptr;
  size_t regions = 1;       ///< In the whole kernel
  bool forbidden = false;   ///< Only sub-group operations get vector code
  bool quick = false;       ///< Scalar code, but with the obstacles that vector code would meet
  bool forced = false;      ///< Even where scalar code seems faster
  bool other_lanes = false; ///< -cl-weft-other-lanes: a work-item's own loops, wherever they can be
};

/// Chooses how to run a region, by its costs, and makes the code. The region is used up.
/// One that may wait gets only a general function.
RegionCode vectorise(llvm::Function& region, const VectoriseOptions& options, WideHelpers& helpers);

} // namespace weft::compiler::cpu
