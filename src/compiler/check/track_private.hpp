#pragma once

#include <llvm/IR/Instructions.h>

#include <vector>

namespace weft::compiler::check {

/// Chooses the variables to be tracked, in a function that is as the front end wrote it: arrays,
/// structs, and named variables that are not plainly set before each read.
void choose_tracked_variables(llvm::Function& function);
bool is_tracked(const llvm::AllocaInst& variable);

/// A read of a tracked variable.
struct PrivateRead {
  llvm::Instruction* is_written = nullptr; ///< An i1, on the read's line
  llvm::Value* pointer = nullptr;
  uint32_t size = 0;
};

/// Gives each tracked variable of a lowered kernel a shadow of the same shape, whose bytes are set
/// where something has written since its lifetime began. That is ordinary code, so it folds away
/// where a variable is plainly set. A variable whose address is lost from sight gets none, so every
/// write is seen, and `is_written` is false only if no byte that was read has been written.
///
///     int a[4]; a[i] = 1;      int s[4] = {0}; s[i] = -1;
///     x = a[j];                is_written = s[j] != 0;
///
/// A copy to another tracked variable takes the shadow along, and is no read. The code follows each
/// access. Unless `tests_bounds`, the caller must see that it does not follow a bad one.
std::vector<PrivateRead> track_private_memory(llvm::Function& kernel, bool tests_bounds);

} // namespace weft::compiler::check
