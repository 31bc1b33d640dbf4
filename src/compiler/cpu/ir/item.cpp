#include "compiler/cpu/ir/item.hpp"

#include <llvm/ADT/StringSwitch.h>

namespace weft::compiler::cpu {

using namespace llvm;

SmallVector<const Value*> varying_parameters(Function& function, const Layout& layout) {
  SmallVector<const Value*> varying{parameter(function, Parameter::item),
                                    parameter(function, Parameter::x)};
  if (layout.parts > 1 && layout.part_dimension == 1)
    varying.push_back(parameter(function, Parameter::y));
  return varying;
}

Special special_call(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || callee->isIntrinsic())
    return Special::none;
  return StringSwitch<Special>(callee->getName())
      .Case("__weft_barrier", Special::barrier)
      .Case("__weft_sub_group_barrier", Special::sub_group_barrier)
      .Case("__weft_sub_group_ballot", Special::ballot)
      .Case("__weft_sub_group_shuffle", Special::shuffle)
      .Case("weft.mask", Special::mask)
      .Case("weft.any", Special::any)
      .StartsWith("weft.follows.", Special::follows)
      .StartsWith("weft.settled.", Special::settled)
      .Default(Special::none);
}

CallInst* call_special(IRBuilderBase& builder, Special which, Value* operand) {
  Type* const type = operand->getType();
  std::string name = which == Special::mask ? "weft.mask" : "weft.any";
  if (which == Special::follows || which == Special::settled)
    name = (which == Special::follows ? "weft.follows.i" : "weft.settled.i") +
           std::to_string(type->getIntegerBitWidth());
  Type* const result = which == Special::mask      ? builder.getVoidTy()
                       : which == Special::settled ? type
                                                   : builder.getInt1Ty();
  CallInst* const call = builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, result, type), operand);
  if (which != Special::mask) {
    call->setDoesNotAccessMemory();
    call->setDoesNotThrow();
    call->addFnAttr(Attribute::WillReturn);
  }
  return call;
}

bool differs_by_nature(const Instruction& instruction) {
  if (isa<AtomicRMWInst, AtomicCmpXchgInst, AllocaInst>(instruction))
    return true;
  if (isa<LoadInst, StoreInst>(instruction))
    return instruction.isAtomic() || instruction.isVolatile();
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && special_call(*call) == Special::none && !call->doesNotAccessMemory();
}

} // namespace weft::compiler::cpu
