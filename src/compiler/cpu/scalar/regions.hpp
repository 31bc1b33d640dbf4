#pragma once

#include "compiler/cpu/scalar/frames.hpp"

#include <vector>

namespace weft::compiler::cpu {

/// The code that a work-item runs from the start, or from one barrier, up to the next.
struct Region {
  llvm::Function* function = nullptr;
  /// The regions that may follow; 0 stands for the end of the kernel.
  llvm::SmallVector<unsigned> successors;
};

struct Regions {
  std::vector<Region> list; ///< The kernel starts with the first
  /// The size of Parameter::saved. It begins with an i32, to which a region that ends at a barrier
  /// writes the index of its successor.
  uint64_t shared_bytes = 0;
};

/// Replaces an item function by its regions. A value that outlives a barrier is recomputed if that
/// is cheap, saved once if the group shares it, and otherwise saved in the frames. Work-items that
/// have returned take no part in later regions.
///
/// Every work-item that goes on reaches the same barrier, so running each region for all of them
/// before the next keeps the order that barriers ask for. A shared value is saved by each in turn,
/// which is right because Divergence, for the company of a group, says that they all have the same.
Regions cut_at_barriers(llvm::Function& item, Frames& frames);

} // namespace weft::compiler::cpu
