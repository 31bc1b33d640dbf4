#pragma once

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <vector>

namespace weft::compiler {

/// The function that a call names, even with the wrong type; null for assembly and indirect calls.
llvm::Function* callee_of(const llvm::CallBase& call);

/// The function with a body that `value` calls, or null.
llvm::Function* helper_of(const llvm::Value& value);

std::vector<llvm::CallInst*> calls_in(llvm::Function& function);

/// One function, or several that can all reach each other.
struct CallGroup {
  llvm::SmallVector<llvm::Function*, 1> members;
  bool recurses = false;
};

/// `root` and all that it can call, declarations too, callees first. Loads the bodies of a lazy
/// module.
std::vector<CallGroup> call_groups(llvm::Function& root);
std::vector<llvm::Function*> reachable_functions(llvm::Function& root);

/// The same without the declarations.
std::vector<llvm::Function*> reachable_definitions(llvm::Function& root);

/// The same without `root`, which must not be recursive.
std::vector<llvm::Function*> reachable_helpers(llvm::Function& root);

/// "file:line:column: error: " for a message about an instruction.
std::string error_prefix(const llvm::Instruction& instruction);

} // namespace weft::compiler
