// Until shared memory is laid out, each local variable and local argument is an external global,
// so that LLVM knows that they are apart and assumes nothing about who else writes them.
#pragma once

#include <llvm/IR/GlobalVariable.h>

#include <optional>

namespace weft::compiler::ptx {

/// What a global stands for, if it is no variable of the kernel's own.
struct LocalArgument {
  unsigned parameter; ///< The entry's parameter that holds its offset
  unsigned group;     ///< Which of the block's groups it belongs to
};

std::optional<LocalArgument> local_argument(const llvm::GlobalVariable& variable);
void set_local_argument(llvm::GlobalVariable& variable, LocalArgument argument);

llvm::SmallVector<llvm::GlobalVariable*> local_variables(llvm::Module& module);

/// Turns the constant expressions that use the variables into instructions.
void expose_uses(llvm::ArrayRef<llvm::GlobalVariable*> variables);

} // namespace weft::compiler::ptx
