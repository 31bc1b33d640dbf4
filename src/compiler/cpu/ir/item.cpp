#include "compiler/cpu/ir/item.hpp"

#include "compiler/common/primitives.hpp"

#include "artifact/cpu_launch.hpp"
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>

namespace weft::compiler::cpu {

using namespace llvm;

namespace {

constexpr StringLiteral stride_attribute = "weft.lane-stride";
constexpr const char* perhaps_attribute = "weft-perhaps";

} // namespace

Value* passed_to_helper(Argument& usual) {
  return is_contained({Parameter::saved, Parameter::saving, Parameter::declined, Parameter::x_end},
                      static_cast<Parameter>(usual.getArgNo()))
             ? static_cast<Value*>(Constant::getNullValue(usual.getType()))
             : &usual;
}

LaneStride lane_stride(const Argument& own) {
  const Attribute text =
      own.getParent()->getAttributes().getParamAttr(own.getArgNo(), stride_attribute);
  int64_t stride = 0;
  return text.isValid() && to_integer(text.getValueAsString(), stride) ? LaneStride(stride)
                                                                       : std::nullopt;
}

void set_lane_stride(Argument& own, LaneStride stride) {
  if (stride)
    own.addAttr(Attribute::get(own.getContext(), stride_attribute, std::to_string(*stride)));
}

SmallVector<const Value*> varying_parameters(Function& function, const Layout& layout) {
  SmallVector<const Value*> varying{parameter(function, Parameter::item),
                                    parameter(function, Parameter::x)};
  if (layout.parts[1] > 1)
    varying.push_back(parameter(function, Parameter::y));
  for (const Argument& own : own_parameters(function))
    if (lane_stride(own) != 0)
      varying.push_back(&own);
  return varying;
}

void run_only_if(Function& function, function_ref<Value*(IRBuilder<>&)> condition) {
  BasicBlock* const body = &function.front();
  BasicBlock* const outside = BasicBlock::Create(function.getContext(), "outside", &function);
  Type* const result = function.getReturnType();
  ReturnInst::Create(function.getContext(), result->isVoidTy() ? nullptr : PoisonValue::get(result),
                     outside);
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "tail", &function, body));
  // The limits on x do not hold for these lanes.
  parameter(function, Parameter::x)->removeAttr(Attribute::Range);
  builder.CreateCondBr(condition(builder), body, outside);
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
      .StartsWith("weft.first.", Special::first)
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
  if (which == Special::first)
    name = "weft.first.i" + std::to_string(type->getIntegerBitWidth());
  Type* const result = which == Special::mask                                 ? builder.getVoidTy()
                       : which == Special::settled || which == Special::first ? type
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

bool speaks_for_all(const Value& value) {
  return is_contained({Special::any, Special::first}, special_call(value));
}

CallInst* call_perhaps(IRBuilderBase& builder, Value* condition) {
  CallInst* const call = call_special(builder, Special::any, condition);
  call->addFnAttr(Attribute::get(call->getContext(), perhaps_attribute));
  return call;
}

bool may_overstate(const CallInst& any) {
  return any.hasFnAttr(perhaps_attribute);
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

bool reserves_printf_record(const Instruction& instruction) {
  if (!instruction.isAtomic() || !isa<LoadInst, AtomicRMWInst>(instruction))
    return false;
  const Value* const buffer = getUnderlyingObject(instruction.getOperand(0));
  const auto* const load =
      isa<IntToPtrInst>(buffer) ? dyn_cast<LoadInst>(cast<User>(buffer)->getOperand(0)) : nullptr;
  APInt offset(64, 0);
  return load &&
         load->getPointerOperand()->stripAndAccumulateConstantOffsets(load->getDataLayout(), offset,
                                                                      true) ==
             load->getFunction()->getArg(static_cast<unsigned>(Parameter::launch)) &&
         offset == offsetof(CpuLaunch, printf_buffer);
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
