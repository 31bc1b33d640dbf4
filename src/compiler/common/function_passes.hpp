// LLVM's passes on one function, without the cost of setting up a pipeline.
#pragma once

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// SROA.
void promote_variables(llvm::Function& function);
void promote_variables(llvm::Module& module);

/// InferAddressSpaces, for the generic address space.
void specialise_pointers(llvm::Function& function);

} // namespace weft::compiler
