// The passes that ready a region for widening, in the order in which they run.
#pragma once

#include "compiler/cpu/ir/item.hpp"

namespace weft::compiler::cpu {

/// Splits short vectors into their components.
void split_vectors(llvm::Function& region);

/// Unrolls the loops in which each work-item reads along a row of its own, so that group_accesses
/// can turn several gathers into one transposition.
void unroll_row_walks(llvm::Function& region);

/// Gives every address within an object of less than 2 GiB a 32-bit index where it had an extended
/// one, and moves constants out of it. Such an index cannot wrap between lanes that are in bounds,
/// and from here on a 32-bit index stands for that promise, so InstCombine must not run.
void narrow_indices(llvm::Function& region, bool small_buffers);

/// Makes the region assume that its work-items are not near an edge of the range: bounds checks
/// pass, and clamps and wraps of coordinates do nothing. It first tests so, and declines otherwise.
/// Returns whether it assumes anything.
bool assume_interior(llvm::Function& region, const Layout& layout, bool ignores_groups);

/// The same for indices whose shapes are only guessed, and that can be tested in advance.
bool assume_shapes(llvm::Function& region, const Layout& layout);

/// Where neighbouring work-items count together up to one bound, they leave the loop in the same
/// trip or the next. Puts a copy before such a loop that runs, without masks, while they all stay.
void split_strided_loops(llvm::Function& region, const Layout& layout);

/// Merges a work-item's accesses to neighbouring addresses, where its neighbours' accesses lie
/// further apart, so that their data is moved and transposed once.
void group_accesses(llvm::Function& region, const Layout& layout);

/// Replaces divergent branches in a structured region (see structure.hpp) by masks, and marks each
/// block with its own. A block with anything that could trap is skipped unless some lane runs it.
void linearise(llvm::Function& region, const Layout& layout);

} // namespace weft::compiler::cpu
