#include "compiler/ptx/functions.hpp"
#include "compiler/ptx/passes.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

/// Returns the function that takes the place of `callee`.
Function& add_parameters(Function& callee, ArrayRef<Value*> arguments) {
  SmallVector<Type*> types(callee.getFunctionType()->params());
  for (const Value* argument : arguments)
    types.push_back(argument->getType());
  Function& wider = *Function::Create(FunctionType::get(callee.getReturnType(), types, false),
                                      callee.getLinkage(), "");
  callee.getParent()->getFunctionList().insert(callee.getIterator(), &wider);
  wider.copyAttributesFrom(&callee);
  wider.copyMetadata(&callee, 0);
  wider.takeName(&callee);
  wider.splice(wider.begin(), &callee);
  for (auto [old, parameter] : zip(callee.args(), wider.args())) {
    parameter.takeName(&old);
    old.replaceAllUsesWith(&parameter);
  }

  for (User* user : make_early_inc_range(callee.users())) {
    auto* const old = cast<CallInst>(user);
    SmallVector<Value*> all(old->args());
    append_range(all, arguments);
    CallInst* const call = IRBuilder<>(old).CreateCall(&wider, all);
    call->setCallingConv(old->getCallingConv());
    old->replaceAllUsesWith(call);
    old->eraseFromParent();
  }
  callee.eraseFromParent();
  return wider;
}

} // namespace

void pass_values_down(Function& entry) {
  const SmallVector<Function*> functions = callees_first(entry);
  for (Function* callee : drop_end(functions)) {
    MapVector<Value*, SmallVector<Use*>> borrowed;
    for (Instruction& instruction : instructions(callee))
      for (Use& use : instruction.operands())
        if (auto* value = dyn_cast<Instruction>(use); value && value->getFunction() == &entry)
          borrowed[value].push_back(&use);
    if (borrowed.empty())
      continue;
    const SmallVector<Value*> values(borrowed.keys());
    Function& wider = add_parameters(*callee, values);
    for (auto [parameter, value] :
         zip(drop_begin(wider.args(), wider.arg_size() - values.size()), values))
      for (Use* use : borrowed[value])
        use->set(&parameter);
  }
}

} // namespace weft::compiler::ptx
