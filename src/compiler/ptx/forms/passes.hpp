// The steps that only forms take.
#pragma once

#include "artifact/ptx_form.hpp"

#include <llvm/IR/Function.h>

namespace weft::compiler::ptx {

/// Folds in the pattern's integers, and marks the pointers as aligned.
void assume_pattern(llvm::Function& entry, const LaunchPattern& pattern);

/// If the kernel divides its position in a flat range of `items` by a constant, makes the quotient
/// and the remainder two dimensions, and returns that constant; otherwise zero.
///
///     x = i % 640, y = i / 640        i = y * 640 + x
///
/// The form must then run whole rows only.
uint32_t cut_rows(llvm::Function& entry, uint64_t items);

/// Lets `lanes` adjacent threads run each work-item, and share out the trips of the loops in which
/// it walks along memory of its own, or of all that allow it if that is `forced`. Returns whether
/// there was one.
///
///     for (i = begin; i < end; ++i)       for (i = begin + lane; i < end; i += lanes)
///       sum += out[i] = f(in[i]);           out[i] = term = f(in[i]), and then
///                                           sum += the term of each lane in turn
///
/// No trip may touch what another stores. What one trip hands to the next, every lane computes in
/// the original order, so a sum keeps its bits. All else runs alike in every lane, and the lanes
/// wait for each other on both sides of a store, so none sees memory ahead of or behind its own
/// place in the work-item. The work-items must be independent.
bool spread_loops(llvm::Function& entry, unsigned lanes, bool forced);

enum class OwnLoops : uint8_t { none, independent, chained };
/// Which loops that would find: chained ones hand something from trip to trip.
OwnLoops find_own_loops(llvm::Function& entry, bool forced);

/// Puts a copy before each short loop that only computes, which runs several trips without a
/// branch. If one of them would have left, it drops them all and the loop goes on from before them.
/// None of its instructions can trap or has an effect. Returns whether there was such a loop.
bool defer_exits(llvm::Function& entry);
/// For such loops with a counter, if they tend to end early. The copy tests the counter once for
/// all its trips, and leaves through the loop's own exits, so it repeats nothing.
void unroll_open_loops(llvm::Function& entry);

/// Moves the private arrays to shared memory, for blocks of `threads`.
/// A thread's part has an odd length, so the same element lies in another bank for each of a warp's
/// lanes. Returns false if there are none, they are large, or the kernel could tell.
bool share_arrays(llvm::Function& entry, uint32_t threads);

/// Computes the work-items' positions from the ids of the thread, which ends at once if it has
/// none.
void place_threads(llvm::Function& entry, const ThreadMapping& mapping);

} // namespace weft::compiler::ptx
