#include "compiler/frontend/c_files.hpp"

#include "compiler/common/call_graph.hpp"
#include "compiler/common/lowered_kernel.hpp"
#include "compiler/frontend/clang.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Linker/Linker.h>

namespace weft::compiler {

using namespace llvm;

namespace {

void move_variables_to_named_spaces(Module& module) {
  for (GlobalVariable& old : make_early_inc_range(module.globals())) {
    if (old.getAddressSpace() != generic_space)
      continue;
    auto* const fresh =
        new GlobalVariable(module, old.getValueType(), old.isConstant(), old.getLinkage(),
                           old.hasInitializer() ? old.getInitializer() : nullptr, "", &old,
                           GlobalValue::NotThreadLocal, global_space);
    fresh->copyAttributesFrom(&old);
    fresh->copyMetadata(&old, 0);
    fresh->takeName(&old);
    old.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(fresh, old.getType()));
    old.eraseFromParent();
  }
}

bool converts(const Type* from, const Type* to) {
  return from == to || (from->isPointerTy() && to->isPointerTy() &&
                        (from->getPointerAddressSpace() == generic_space ||
                         to->getPointerAddressSpace() == generic_space));
}

bool differs_only_in_spaces(const CallInst& call, const Function& callee) {
  const FunctionType *used = call.getFunctionType(), *defined = callee.getFunctionType();
  return used != defined && used->isVarArg() == defined->isVarArg() &&
         equal(used->subtypes(), defined->subtypes(), converts);
}

void adapt(CallInst& call, Function& callee) {
  IRBuilder<> builder(&call);
  SmallVector<Value*> arguments(call.args());
  for (auto [argument, parameter] : zip(arguments, callee.args()))
    if (argument->getType() != parameter.getType())
      argument = builder.CreateAddrSpaceCast(argument, parameter.getType());
  CallInst* const fresh = builder.CreateCall(&callee, arguments);
  fresh->setCallingConv(callee.getCallingConv());
  fresh->setAttributes(call.getAttributes());
  call.replaceAllUsesWith(fresh->getType() == call.getType()
                              ? fresh
                              : builder.CreateAddrSpaceCast(fresh, call.getType()));
  call.eraseFromParent();
}

} // namespace

bool link_c_files(Module& module, const BuildRequest& request, const BuildOptions& options,
                  BuildReply& reply) {
  std::unique_ptr<Module> all;
  for (const std::string& path : options.c_files) {
    std::unique_ptr<Module> one =
        compile_c_file(module.getContext(), path, request, options, reply);
    if (!one)
      return false;
    move_variables_to_named_spaces(*one);
    if (!all)
      all = std::move(one);
    else if (Linker::linkModules(*all, std::move(one)))
      return false;
  }
  if (!all)
    return true;
  // Several objects of one program may be compiled with the same options.
  for (GlobalObject& object : all->global_objects())
    if (object.hasExternalLinkage() && !object.isDeclaration())
      object.setLinkage(GlobalValue::WeakODRLinkage);
  return !Linker::linkModules(module, std::move(all));
}

void adapt_pointers_in_calls(Module& module) {
  for (Function& function : module)
    for (Instruction& instruction : make_early_inc_range(instructions(function)))
      if (auto* call = dyn_cast<CallInst>(&instruction))
        if (Function* callee = callee_of(*call); callee && differs_only_in_spaces(*call, *callee))
          adapt(*call, *callee);
}

} // namespace weft::compiler
