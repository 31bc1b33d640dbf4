#pragma once

#include "artifact/target.hpp"

#include <llvm/IR/Instructions.h>

namespace weft::compiler {

/// Replaces a call of one of the functions in builtins/hooks.h, which tell the library what only
/// the compiler knows. False, with nothing changed, for any other call.
bool expand_compiler_hook(llvm::CallInst& call, const Target& target);

} // namespace weft::compiler
