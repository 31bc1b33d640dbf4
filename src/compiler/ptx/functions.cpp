#include "compiler/ptx/functions.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/Instructions.h>

namespace weft::compiler::ptx {

using namespace llvm;

Function& entry_of(Module& module) {
  return *find_if(module, is_entry);
}

Function* callee_of(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  Function* const callee = call ? call->getCalledFunction() : nullptr;
  return callee && !callee->isDeclaration() ? callee : nullptr;
}

SmallVector<Function*> callees_first(Function& entry) {
  CallGraph graph(*entry.getParent());
  SmallVector<Function*> functions;
  for (const CallGraphNode* node : post_order(graph[&entry]))
    if (Function* function = node->getFunction(); function && !function->isDeclaration())
      functions.push_back(function);
  return functions;
}

std::string entry_name(StringRef kernel) {
  std::string name = kernel.str();
  for (char& letter : name)
    if (!isAlnum(letter))
      letter = '_';
  // The assembler's own routines, such as that for division, begin with two underscores.
  const bool is_reserved =
      is_contained({"", "_", "A7", "WARP_SZ", "function_name", "inlined_at"}, name) ||
      name.starts_with("__") || isDigit(name.front());
  return is_reserved ? "weft_" + name : name;
}

std::string callee_name(StringRef function, size_t number) {
  return entry_name(function) + "$" + utostr(number);
}

} // namespace weft::compiler::ptx
