#include "compiler/cpu/ir/item.hpp"

#include "compiler/common/primitives.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>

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
  if (const std::optional<Primitive> primitive = primitive_of(value))
    return primitive == Primitive::barrier             ? Special::barrier
           : primitive == Primitive::sub_group_barrier ? Special::sub_group_barrier
           : primitive == Primitive::sub_group_ballot  ? Special::ballot
           : primitive == Primitive::sub_group_shuffle ? Special::shuffle
           : primitive == Primitive::claim             ? Special::claim
                                                       : Special::none;
  return StringSwitch<Special>(callee->getName())
      .Case("weft.bounded", Special::bounded)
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

CallInst* call_bounded(IRBuilderBase& builder, Value* value, uint32_t limit) {
  Type* const i32 = builder.getInt32Ty();
  CallInst* const call = builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction("weft.bounded", i32, i32, i32),
      {value, builder.getInt32(limit)});
  Function& callee = *call->getCalledFunction();
  callee.setDoesNotAccessMemory();
  callee.setDoesNotThrow();
  callee.setWillReturn();
  callee.setSpeculatable();
  return call;
}

uint32_t limit_of(const Value& bounded) {
  return cast<ConstantInt>(cast<CallInst>(bounded).getArgOperand(1))->getZExtValue();
}

Value* is_within_bound(IRBuilderBase& builder, Value* value, uint32_t limit) {
  return builder.CreateICmpULE(builder.CreateAdd(value, ConstantInt::get(value->getType(), limit)),
                               ConstantInt::get(value->getType(), uint64_t{2} * limit));
}

bool meets_others(const Instruction& instruction) {
  return primitive_of(instruction) == Primitive::barrier || is_sub_group_meeting(instruction);
}

std::optional<uint64_t> buffer_of(Value* pointer) {
  auto* const load = dyn_cast<LoadInst>(getUnderlyingObject(pointer, 0));
  if (!load)
    return std::nullopt;
  APInt offset(64, 0);
  const Value* const block = load->getPointerOperand()->stripAndAccumulateConstantOffsets(
      load->getDataLayout(), offset, true);
  if (block != parameter(*load->getFunction(), Parameter::arguments))
    return std::nullopt;
  return offset.getZExtValue();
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
