#include "compiler/common/inline_calls.hpp"

#include "compiler/common/call_graph.hpp"
#include "compiler/common/compile_error.hpp"
#include "compiler/common/expand/compiler_hooks.hpp"
#include "compiler/common/function_passes.hpp"
#include "compiler/common/primitives.hpp"

#include <fmt/format.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr uint64_t max_instructions = 20'000'000;

Calls calls_in(Function& function) {
  Calls calls;
  for (Instruction& instruction : instructions(function))
    if (auto* call = dyn_cast<CallInst>(&instruction))
      calls.push_back(call);
  return calls;
}

/// Appends the calls that come with the callee's body.
void inline_call(CallInst& call, Calls& new_calls) {
  Function* callee = callee_of(call);
  if (callee->getFunctionType() != call.getFunctionType())
    throw CompileError(fmt::format("{}the call of '{}' does not match its definition",
                                   error_prefix(call), demangle(callee->getName())));
  call.setCalledFunction(callee);
  // As alias scopes, `restrict` would let accesses cross the barriers in the callee.
  for (Argument& parameter : callee->args()) {
    parameter.removeAttr(Attribute::NoAlias);
    call.removeParamAttr(parameter.getArgNo(), Attribute::NoAlias);
  }
  InlineFunctionInfo info;
  if (const InlineResult result = InlineFunction(call, info); !result.isSuccess())
    throw CompileError(fmt::format("{}cannot inline '{}': {}", error_prefix(call),
                                   demangle(callee->getName()), result.getFailureReason()));
  for (CallBase* inlined : info.InlinedCallSites)
    new_calls.push_back(cast<CallInst>(inlined));
}

} // namespace

void check_inlined_size(Function& kernel) {
  DenseMap<const Function*, uint64_t> sizes;
  for (Function* function : reachable_functions(kernel)) {
    uint64_t size = function->getInstructionCount();
    for (const CallInst* call : calls_in(*function))
      size += sizes.lookup(callee_of(*call));
    if (size > max_instructions)
      throw CompileError(fmt::format("error: kernel '{}' has more than {} instructions once its "
                                     "calls are inlined",
                                     kernel.getName().str(), max_instructions));
    sizes[function] = size;
  }
}

// Calls are taken last to first, so that splitting a long block at each one moves little.

void inline_definitions(Function& kernel) {
  // Promoting a variable costs time for every block of its function, so callees come first.
  for (Function* function : reachable_functions(kernel)) {
    const Calls calls = calls_in(*function);
    Calls builtin_calls;
    for (CallInst* call : reverse(calls))
      if (const Function* callee = callee_of(*call); callee && !callee->isDeclaration())
        inline_call(*call, builtin_calls);
    promote_variables(*function);
  }
}

void inline_builtins(Function& kernel, Builtins& builtins) {
  Calls pending;
  Calls fresh = calls_in(kernel);
  while (true) {
    // Hooks come first, since they give the constants that prune the other calls.
    for (CallInst* call : std::exchange(fresh, {}))
      if (!expand_compiler_hook(*call, builtins.target()))
        pending.push_back(call);
    if (pending.empty())
      return;
    CallInst* call = pending.back();
    pending.pop_back();
    Function* callee = callee_of(*call);
    if (!callee || callee->isIntrinsic() ||
        (!callee->hasLocalLinkage() && builtins.expand(*call, fresh)))
      continue;
    if (callee->isDeclaration() && builtins.defines(*callee))
      builtins.link(*callee);
    if (!callee_of(*call)->isDeclaration())
      inline_call(*call, fresh);
    else if (!primitive_named(callee->getName()) && callee->getName() != "printf")
      throw CompileError(fmt::format("{}undefined function '{}'", error_prefix(*call),
                                     demangle(callee->getName())));
  }
}

} // namespace weft::compiler
