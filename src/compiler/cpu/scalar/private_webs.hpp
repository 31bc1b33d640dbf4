#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>

namespace weft::compiler::cpu {

/// Private variables, and all pointers that are connected with them by arithmetic, choices,
/// comparisons or calls of helpers.
struct PrivateWeb {
  llvm::SmallVector<llvm::AllocaInst*, 1> variables;
  llvm::SetVector<llvm::Value*> pointers; ///< With the variables, and with parameters of helpers
  llvm::SetVector<llvm::Instruction*> accesses;
  llvm::SetVector<llvm::ICmpInst*> comparisons;
  llvm::SmallVector<llvm::Use*, 0> arguments;
  bool has_null = false;
  /// Each of the pointers can only point into the variables or be null, and the lists above hold
  /// all their uses. If not, only `variables` is complete.
  bool is_closed = true;
};

/// Each variable of the functions is in one web.
std::vector<PrivateWeb> find_private_webs(llvm::ArrayRef<llvm::Function*> functions);

} // namespace weft::compiler::cpu
