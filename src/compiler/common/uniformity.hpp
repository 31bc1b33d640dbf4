#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Function.h>

namespace weft::compiler {

void give_loops_one_entry(llvm::Function& function);
/// Does that, and leads every value that leaves a loop through a phi at its exit.
void close_loops(llvm::Function& function);

/// Which values and branches can differ between work-items that reach them together. It describes
/// the instructions that were there when it was made.
///
/// A value differs if an operand does, or if it merges paths that a differing branch has parted.
/// A counter is the same for all who are in one trip of its loop, but not once they have left after
/// different numbers of trips. Only a phi at the exit can carry that, so the function must have
/// been through close_loops.
///
/// A phi of one value and `undef` counts as that value, which holds only for those who took its
/// path.
class Uniformity {
public:
  enum class Nature : uint8_t { follows_operands, differs, shared };

  Uniformity(llvm::Function& function, llvm::function_ref<Nature(const llvm::Value&)> nature_of);

  /// For a value, or for a terminator.
  bool diverges(const llvm::Value* value) const { return divergent_.contains(value); }
  /// For an instruction added later.
  void add(const llvm::Value* value) { divergent_.insert(value); }

private:
  llvm::DenseSet<const llvm::Value*> divergent_;
};

} // namespace weft::compiler
