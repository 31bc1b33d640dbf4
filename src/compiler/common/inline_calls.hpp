#pragma once

#include "compiler/common/builtins.hpp"

namespace weft::compiler {

/// Throws CompileError if the kernel would be too large to compile once its calls are inlined.
void check_inlined_size(llvm::Function& kernel);

/// Inlines every function that the module defines into `kernel`, and promotes variables.
void inline_definitions(llvm::Function& kernel);

/// Leaves only calls of intrinsics, primitives and printf. Callers are inlined before their
/// callees, so code that a constant argument rules out is never loaded.
void inline_builtins(llvm::Function& kernel, Builtins& builtins);

} // namespace weft::compiler
