#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Function.h>

namespace weft::compiler::cpu {

/// Which values and branches can differ between work-items that reach them together, given the
/// parameters that do. The function must be in loop-closed form. It describes the instructions that
/// were there when it was made.
class Divergence {
public:
  Divergence(llvm::Function& function, llvm::ArrayRef<const llvm::Value*> sources);

  /// For a value, or for a terminator.
  bool diverges(const llvm::Value* value) const { return divergent_.contains(value); }
  /// For an instruction added later.
  void add(const llvm::Value* value) { divergent_.insert(value); }

private:
  llvm::DenseSet<const llvm::Value*> divergent_;
};

} // namespace weft::compiler::cpu
