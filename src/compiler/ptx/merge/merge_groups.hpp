// A GPU starts blocks at a limited rate, and a thread that has one load in flight leaves memory
// idle. So one thread can do the work of the same work-item of several adjacent groups: their
// instructions are interleaved, and what they have in common is done once, barriers included.
// Where work-items are independent, each counts as a group of its own (see positions.hpp).
#pragma once

#include "artifact/ptx_form.hpp"

#include <llvm/IR/Function.h>

namespace weft::compiler::ptx {

/// Whether a kernel cannot tell that its groups run interleaved in one block. It could if they
/// communicated, or if it read PTX's registers itself.
bool is_mergeable(const llvm::Function& entry);

struct Merge {
  Shape3 factors{1, 1, 1};
  Shape3 spacing{1, 1, 1}; ///< Between a thread's positions; powers of two
};

/// Makes a thread run several positions: with a factor of 4, thread p runs 4 p to 4 p + 3, and with
/// a spacing of 32 as well, thread 33 runs 129, 161, 193 and 225.
///
/// Fails, and leaves the function unusable, if a barrier lies under a branch that differs, or if
/// the positions would only run each loop one after the other.
bool merge_groups(llvm::Function& entry, const Merge& merge);

} // namespace weft::compiler::ptx
