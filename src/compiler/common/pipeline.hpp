#pragma once

#include <llvm/IR/Module.h>

namespace llvm {
class TargetMachine;
}

namespace weft::compiler {

/// Runs LLVM's own passes, written as for `opt -passes=`. `machine` may be null.
void run_passes(llvm::Module& module, llvm::StringRef pipeline, llvm::TargetMachine* machine);
void run_function_passes(llvm::Function& function, llvm::StringRef pipeline,
                         llvm::TargetMachine* machine = nullptr);

/// Throws CompileError, as an internal error of `stage`, unless the module is well formed.
void verify(const llvm::Module& module, llvm::StringRef stage);

} // namespace weft::compiler
