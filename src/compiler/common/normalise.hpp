#pragma once

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// Brings the IR of Clang, of the SPIR-V reader and of the built-in libraries to the form that
/// program binaries hold. Images are global pointers, samplers constant pointers and events private
/// pointers. The body of a C99 inline function counts as a definition. No function names a target,
/// and all in the constant address space is constant.
void normalise(llvm::Module& module);

} // namespace weft::compiler
