#include "compiler/frontend/missing_definitions.hpp"

#include "compiler/common/builtins.hpp"
#include "compiler/common/call_graph.hpp"
#include "compiler/common/compile_error.hpp"
#include "compiler/common/pipeline.hpp"

#include <fmt/format.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace weft::compiler {

using namespace llvm;

namespace {

/// Consumes the call.
bool is_builtin(CallInst& call, Builtins& builtins) {
  const Function& callee = *callee_of(call);
  if (callee.isIntrinsic() || !callee.isDeclaration() || builtins.defines(callee) ||
      is_contained({"printf", "__translate_sampler_initializer"}, callee.getName()))
    return true;
  Calls parts;
  return builtins.expand(call, parts) &&
         all_of(parts, [&](CallInst* part) { return is_builtin(*part, builtins); });
}

/// Tries a call in a module of its own, since expanding a built-in changes the code around it.
bool is_builtin(const Function& declaration, Module& scratch, Builtins& builtins) {
  FunctionType* type = declaration.getFunctionType();
  Function* caller = Function::Create(type, GlobalValue::InternalLinkage, "", scratch);
  IRBuilder<> builder(BasicBlock::Create(scratch.getContext(), "", caller));
  CallInst* call = builder.CreateCall(scratch.getOrInsertFunction(declaration.getName(), type),
                                      SmallVector<Value*>(make_pointer_range(caller->args())));
  builder.CreateUnreachable();
  return is_builtin(*call, builtins);
}

SmallVector<GlobalValue*> find_missing(Module& module, const Target& target) {
  SmallVector<GlobalValue*> missing;
  Module scratch("", module.getContext());
  scratch.setDataLayout(module.getDataLayout());
  Builtins builtins(scratch, target, false);
  for (Function& function : module)
    if (function.isDeclaration() && !function.isIntrinsic() && function.isConstantUsed() &&
        !is_builtin(function, scratch, builtins))
      missing.push_back(&function);
  for (GlobalVariable& variable : module.globals())
    if (variable.isDeclaration() && variable.isConstantUsed())
      missing.push_back(&variable);
  return missing;
}

std::unique_ptr<Module> optimised_copy(const Module& module) {
  std::unique_ptr<Module> copy = CloneModule(module);
  for (Function& function : *copy) {
    if (function.isDeclaration())
      continue;
    function.removeFnAttr(Attribute::OptimizeNone);
    function.removeFnAttr(Attribute::NoInline);
    if (function.getCallingConv() != CallingConv::SPIR_KERNEL)
      function.setLinkage(GlobalValue::InternalLinkage);
  }
  run_passes(*copy, "default<O2>", nullptr);
  return copy;
}

std::string error_for(const GlobalValue& used) {
  if (isa<GlobalVariable>(used))
    return fmt::format("error: undefined variable '{}'\n", demangle(used.getName()));
  const Instruction* place = nullptr;
  for (const User* user : used.users())
    if (const auto* call = dyn_cast<Instruction>(user); call && (!place || call->getDebugLoc()))
      place = call;
  return fmt::format("{}undefined function '{}'\n",
                     place ? error_prefix(*place) : "error: ", demangle(used.getName()));
}

void replace_by_zero(GlobalValue& unreachable) {
  if (auto* variable = dyn_cast<GlobalVariable>(&unreachable)) {
    variable->setInitializer(Constant::getNullValue(variable->getValueType()));
    variable->setLinkage(GlobalValue::InternalLinkage);
    return;
  }
  for (User* user : make_early_inc_range(unreachable.users())) {
    auto* call = dyn_cast<CallInst>(user);
    if (!call || call->getCalledOperand() != &unreachable)
      continue;
    if (!call->use_empty())
      call->replaceAllUsesWith(Constant::getNullValue(call->getType()));
    call->eraseFromParent();
  }
  unreachable.replaceAllUsesWith(Constant::getNullValue(unreachable.getType()));
  unreachable.eraseFromParent();
}

} // namespace

void resolve_missing_definitions(Module& module, const Target& target) {
  const SmallVector<GlobalValue*> missing = find_missing(module, target);
  if (missing.empty())
    return;
  const std::unique_ptr<Module> copy = optimised_copy(module);
  std::string errors;
  for (const GlobalValue* value : missing)
    if (const GlobalValue* left = copy->getNamedValue(value->getName());
        left && left->isConstantUsed())
      errors += error_for(*left);
  if (!errors.empty())
    throw CompileError(StringRef(errors).rtrim().str());
  for (GlobalValue* value : missing)
    replace_by_zero(*value);
}

} // namespace weft::compiler
