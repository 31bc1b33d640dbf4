#pragma once

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// Turns the operations that a code generator would leave to a C library (llvm.sin, frem, rounding
/// a double to a half...) into calls of OpenCL's built-ins.
void call_builtins_for_math(llvm::Module& module);

} // namespace weft::compiler
