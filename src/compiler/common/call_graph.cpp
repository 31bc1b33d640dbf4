#include "compiler/common/call_graph.hpp"

#include "compiler/common/compile_error.hpp"

#include <fmt/format.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

namespace weft::compiler {

using namespace llvm;

Function* callee_of(const CallBase& call) {
  return dyn_cast<Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
}

std::vector<Function*> reachable_functions(Function& root) {
  std::vector<Function*> order;
  DenseMap<Function*, bool> finished;
  std::vector<std::pair<Function*, inst_iterator>> path;
  const auto enter = [&](Function& function) {
    if (llvm::Error error = function.materialize())
      throw CompileError("error: the module is damaged: " + toString(std::move(error)));
    finished[&function] = false;
    path.emplace_back(&function, inst_begin(function));
  };

  enter(root);
  while (!path.empty()) {
    auto& [function, next] = path.back();
    if (next == inst_end(function)) {
      finished[function] = true;
      order.push_back(function);
      path.pop_back();
      continue;
    }
    const auto* call = dyn_cast<CallBase>(&*next++);
    Function* callee = call ? callee_of(*call) : nullptr;
    if (!callee)
      continue;
    const auto state = finished.find(callee);
    if (state == finished.end())
      enter(*callee);
    else if (!state->second)
      throw CompileError(fmt::format("{}recursive call to '{}'; OpenCL does not allow recursion",
                                     error_prefix(*call), demangle(callee->getName())));
  }
  return order;
}

std::string error_prefix(const Instruction& instruction) {
  const DILocation* location = instruction.getDebugLoc().get();
  if (!location)
    return "error: ";
  return fmt::format("{}:{}:{}: error: ", location->getFilename().str(), location->getLine(),
                     location->getColumn());
}

} // namespace weft::compiler
