#pragma once

#include <llvm/IR/Function.h>

namespace weft::compiler {

/// Tells LLVM which accesses cannot overlap, with a scope for each local variable and each argument
/// that names memory. A local one, and one in `restricted`, overlaps no other; with
/// `distinct_buffers`, none does. Unlike `noalias`, scopes let no access cross a barrier.
///
/// An access gets scopes only if every path to its address starts at one of those objects, and
/// arithmetic on a pointer never leaves its object. `p[i]` has p's scope, `(c ? p : q)[i]` both,
/// and an access through a loaded pointer has none, so that it may overlap anything.
void add_alias_scopes(llvm::Function& kernel, bool distinct_buffers,
                      llvm::ArrayRef<const llvm::Argument*> restricted);

/// By their scopes alone.
bool may_alias(const llvm::Instruction& first, const llvm::Instruction& second);

} // namespace weft::compiler
