#include "compiler/common/call_graph.hpp"
#include "compiler/ptx/passes.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

/// Returns the function that takes the place of `helper`.
Function& add_parameters(Function& helper, ArrayRef<Value*> arguments) {
  SmallVector<Type*> types(helper.getFunctionType()->params());
  for (const Value* argument : arguments)
    types.push_back(argument->getType());
  Function& wider = *Function::Create(FunctionType::get(helper.getReturnType(), types, false),
                                      helper.getLinkage(), "");
  helper.getParent()->getFunctionList().insert(helper.getIterator(), &wider);
  wider.copyAttributesFrom(&helper);
  wider.copyMetadata(&helper, 0);
  wider.takeName(&helper);
  wider.splice(wider.begin(), &helper);
  for (auto [old, parameter] : zip(helper.args(), wider.args())) {
    parameter.takeName(&old);
    old.replaceAllUsesWith(&parameter);
  }

  for (User* user : make_early_inc_range(helper.users())) {
    auto* const old = cast<CallInst>(user);
    SmallVector<Value*> all(old->args());
    append_range(all, arguments);
    CallInst* const call = IRBuilder<>(old).CreateCall(&wider, all);
    call->setCallingConv(old->getCallingConv());
    old->replaceAllUsesWith(call);
    old->eraseFromParent();
  }
  helper.eraseFromParent();
  return wider;
}

} // namespace

void pass_values_down(Function& entry) {
  for (Function* helper : reachable_helpers(entry)) {
    MapVector<Value*, SmallVector<Use*>> borrowed;
    for (Instruction& instruction : instructions(helper))
      for (Use& use : instruction.operands())
        if (auto* value = dyn_cast<Instruction>(use); value && value->getFunction() == &entry)
          borrowed[value].push_back(&use);
    if (borrowed.empty())
      continue;
    const SmallVector<Value*> values(borrowed.keys());
    Function& wider = add_parameters(*helper, values);
    for (auto [parameter, value] :
         zip(drop_begin(wider.args(), wider.arg_size() - values.size()), values))
      for (Use* use : borrowed[value])
        use->set(&parameter);
  }
}

} // namespace weft::compiler::ptx
