#pragma once

#include "artifact/code.hpp"

#include <llvm/IR/Module.h>

namespace llvm {
class TargetMachine;
}

namespace weft::compiler::cpu {

/// Fills in the image and the stack size, and if `listings` the IR and the assembly.
/// Throws CompileError.
void emit_shared_object(llvm::Module& module, llvm::TargetMachine& machine, bool listings,
                        KernelCode& code);

} // namespace weft::compiler::cpu
