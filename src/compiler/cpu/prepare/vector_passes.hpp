// The passes that ready a region for widening, in the order in which they run.
#pragma once

#include "artifact/cpu_profile.hpp"
#include "compiler/cpu/ir/item.hpp"

namespace weft::compiler::cpu {

/// Splits short vectors into their components.
void split_vectors(llvm::Function& region);

/// Keeps a `size_t` or a `long` in 32 bits where nothing ever looks at the others, so that it takes
/// half as many registers. LLVM does so itself, but not around a loop.
void narrow_values(llvm::Function& region);

/// Unrolls the loops in which each work-item reads along a row of its own, so that group_accesses
/// can turn several gathers into one transposition.
void unroll_row_walks(llvm::Function& region);

/// Makes the region assume that the lanes of a step lie in one row, where it divides a flat id by
/// the rows' length. The quotient is then the first lane's, and the remainder is a coordinate. It
/// tests that each lane's id, less that many rows, is a valid remainder, and declines otherwise.
bool assume_one_row(llvm::Function& region, const Layout& layout);

/// Makes the region assume that its work-items are not near an edge of the range: bounds checks
/// pass, and clamps and wraps of coordinates do nothing. It first tests so, and declines otherwise.
/// Returns whether it assumes anything.
///
/// The test has no effects and cannot trap, and a condition is replaced by the value that the test
/// found in every lane. Which conditions to assume is a guess, on which only speed depends.
bool assume_interior(llvm::Function& region, const Layout& layout, bool ignores_groups);

/// The same for indices whose shapes are only guessed, and that can be tested in advance.
bool assume_shapes(llvm::Function& region, const Layout& layout);

/// Where neighbouring work-items count together up to one bound, they leave the loop in the same
/// trip or the next. Puts a copy before such a loop that runs, without masks, while they all stay.
/// The original takes over the counters of the lanes that go on, so each makes the same trips.
void split_strided_loops(llvm::Function& region, const Layout& layout);

/// Where a loop that only reads keeps more sums than there are registers, as in a matrix product
/// that is blocked for a GPU, runs it several times, each for as many sums as fit. Nothing changes
/// between the runs, so each sum goes through the same values as before.
void split_reductions(llvm::Function& region, const Layout& layout, const CpuProfile& profile);

/// Merges a work-item's accesses to neighbouring addresses, where its neighbours' accesses lie
/// further apart, so that their data is moved and transposed once. Loads move up and stores down,
/// never past an access that may overlap them. A gap between two loads is in their object, so it
/// may be read; stores have none.
void group_accesses(llvm::Function& region, const Layout& layout);

/// Replaces divergent branches in a structured region (see common/structure.hpp) by masks, and
/// marks each block with its own. A block with anything that could trap is skipped unless some lane
/// runs it. A value that leaves a branch or a loop is blended by the mask, so an idle lane keeps
/// what it had.
void linearise(llvm::Function& region, const Layout& layout);

} // namespace weft::compiler::cpu
