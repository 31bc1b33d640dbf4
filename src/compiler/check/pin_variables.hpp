#pragma once

#include <llvm/IR/Function.h>

namespace weft::compiler::check {

/// Keeps arrays, structs and tracked variables whole and in memory through lowering, which would
/// drop an access past their end and turn their padding into values. For a debugger, it keeps every
/// named variable.
void pin_variables(llvm::Function& function, bool for_debugger);
void unpin_variables(llvm::Function& function);

/// They would let variables share memory.
void drop_lifetimes(llvm::Function& function);

} // namespace weft::compiler::check
