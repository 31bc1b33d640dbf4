#pragma once

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// Gives generic pointers their own address space wherever that is known, and answers
/// __weft_is_local and __weft_is_private for them.
void infer_address_spaces(llvm::Module& module);

} // namespace weft::compiler
