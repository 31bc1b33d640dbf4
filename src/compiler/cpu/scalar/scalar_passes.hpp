// Passes over an item function that need no knowledge of lanes.
#pragma once

#include <llvm/IR/Function.h>

namespace weft::compiler::cpu {

/// One thread runs a whole group, so its fences and its atomic or volatile stores to local memory
/// become plain. Its other local atomics get the single-thread scope: they still run one lane at a
/// time. Loads from constant memory are marked invariant. A volatile private variable that is set
/// once, and whose address goes nowhere, becomes plain, since nothing else can see it.
void relax_memory_order(llvm::Function& function);

/// The same for atomic and volatile loads from local memory. They must stay as they are until the
/// kernel is cut at its barriers, since each work-item may see another value there, while the group
/// would share that of a plain load. Lanes that load at one moment may well see the same.
void relax_local_loads(llvm::Function& region);

/// Turns memcpy, memmove and memset into loads and stores.
void expand_block_moves(llvm::Function& function);

/// Unrolls the loops of constant length that are short, that keep private arrays out of registers,
/// or that hide the pattern of a group's accesses. Returns whether there was one.
bool unroll_loops(llvm::Function& function);

/// Where a loop stores to one place, perhaps only in some trips, makes just the last store, after
/// it.
///
///     for (...) if (c) *p = v;      for (...) if (c) { last = v; any = true; }
///                                   if (any) *p = last;
///
/// The loop's other accesses are plain and in other alias scopes, so the work-item cannot tell, and
/// it meets no other work-item there. Nothing is stored that was not before. Returns whether there
/// was such a store.
bool sink_repeated_stores(llvm::Function& function);

struct SimplifyOptions {
  bool optimise = true;
  bool takes_turns = false; ///< Work-items may wait for each other, so memory order must stay
};

/// All of the above, among those of LLVM's optimisations that leave code fit for vectorising.
void simplify_item(llvm::Function& function, const SimplifyOptions& options);

} // namespace weft::compiler::cpu
