// Functions and variables that a program uses and does not define.
#pragma once

#include "artifact/target.hpp"

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// Throws CompileError if a kernel needs something that neither the module nor the built-ins
/// define.
///
/// Other platforms look for definitions after they have optimised, so their programs name missing
/// functions in branches that constants rule out, as `optional` is in
///
///     int work(int x, bool extended) { return extended ? optional(x) : x; } ... work(4, false)
///
/// If anything is missing, a copy of the module is therefore optimised. What the copy no longer
/// uses can never be reached, and is replaced by zero in the module.
void resolve_missing_definitions(llvm::Module& module, const Target& target);

} // namespace weft::compiler
