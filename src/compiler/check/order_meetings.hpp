#pragma once

#include <llvm/IR/Function.h>

#include <vector>

namespace weft::compiler::check {

// The device lets the work-items of a sub-group that wait at the earliest site go first. These two
// make that bring together the same ones as lockstep would.

/// Ends each trip of a loop that has a meeting with one more. Otherwise those who skip the last
/// meeting of a trip would be at an earlier site in the next, and would go on without the rest.
void meet_after_each_trip(llvm::Function& kernel);

/// Each block comes after those that lead to it, loops apart, and a loop's blocks stand together,
/// so that those who have left it wait for those who are still there.
std::vector<llvm::BasicBlock*> blocks_in_order(llvm::Function& kernel);

} // namespace weft::compiler::check
