#pragma once

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// Replaces types throughout the module. `replace` sees every type that has no parts, and returns
/// one of the same size.
void retype(llvm::Module& module, llvm::function_ref<llvm::Type*(llvm::Type*)> replace);

} // namespace weft::compiler
