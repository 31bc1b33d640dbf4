#pragma once

#include <llvm/IR/Function.h>

namespace weft::compiler {

/// Tells LLVM which accesses cannot overlap, with a scope for each local variable and each argument
/// that names memory. A local one, and one in `restricted`, overlaps no other; with
/// `distinct_buffers`, none does. Unlike `noalias`, scopes let no access cross a barrier.
void add_alias_scopes(llvm::Function& kernel, bool distinct_buffers,
                      llvm::ArrayRef<const llvm::Argument*> restricted);

} // namespace weft::compiler
