#pragma once

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// Gives generic pointers their own address space wherever that is known, and answers
/// __weft_is_local and __weft_is_private for them.
void infer_address_spaces(llvm::Module& module);
/// The same for one function, but for the null pointers.
void infer_address_spaces(llvm::Function& function);

/// Replaces the phis and selects in the address space `flat` that can only be null, and makes
/// integer arithmetic of the steps from them. LLVM's
/// InferAddressSpaces finds no space for them, and leaves broken code where another choice uses
/// one.
void fold_choices_of_null(llvm::Function& function, unsigned flat);

} // namespace weft::compiler
