#pragma once

#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

#include <vector>

namespace weft::compiler {

/// The function that a call names, even with the wrong type; null for assembly and indirect calls.
llvm::Function* callee_of(const llvm::CallBase& call);

/// `root` and all that it can call, declarations too, callees first. Loads the bodies of a lazy
/// module. Throws CompileError if there is recursion.
std::vector<llvm::Function*> reachable_functions(llvm::Function& root);

/// "file:line:column: error: " for a message about an instruction.
std::string error_prefix(const llvm::Instruction& instruction);

} // namespace weft::compiler
