// A GPU starts blocks at a limited rate, and a thread that has one load in flight leaves memory
// idle. So one thread can do the work of the same work-item of several adjacent groups: their
// instructions are interleaved, and what they have in common is done once, barriers included.
#pragma once

#include <llvm/IR/Function.h>

#include <optional>

namespace weft::compiler::ptx {

/// Whether a kernel cannot tell that its groups run interleaved in one block. It could if they
/// communicated, or if it read PTX's registers itself.
bool is_mergeable(const llvm::Function& entry);

/// How the paths of the merged groups may part.
struct Divergence {
  bool in_loops = false;  ///< Then they run those loops one after the other
  bool at_guards = false; ///< Then the code is there twice: interleaved, and for when they disagree
};

/// Makes block b along `dimension` run the groups from b * `factor` on. `merged_already` is the
/// number of groups that a block runs so far. On failure the function is left unusable.
std::optional<Divergence> merge_groups(llvm::Function& entry, unsigned dimension, unsigned factor,
                                       unsigned merged_already);

} // namespace weft::compiler::ptx
