#include "compiler/common/math_calls.hpp"

#include "compiler/common/signature.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler {

using namespace llvm;

namespace {

/// Empty if every target has instructions for it.
std::string builtin_for(const Instruction& instruction) {
  if (instruction.getOpcode() == Instruction::FRem)
    return "fmod";
  if (isa<FPTruncInst>(instruction) && instruction.getType()->getScalarType()->isHalfTy() &&
      instruction.getOperand(0)->getType()->getScalarType()->isDoubleTy())
    return "convert_half";
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  switch (call ? call->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::powi:
    return "pown";
  case Intrinsic::acos:
  case Intrinsic::asin:
  case Intrinsic::atan:
  case Intrinsic::atan2:
  case Intrinsic::cos:
  case Intrinsic::cosh:
  case Intrinsic::exp:
  case Intrinsic::exp10:
  case Intrinsic::exp2:
  case Intrinsic::ldexp:
  case Intrinsic::log:
  case Intrinsic::log10:
  case Intrinsic::log2:
  case Intrinsic::pow:
  case Intrinsic::sin:
  case Intrinsic::sinh:
  case Intrinsic::tan:
  case Intrinsic::tanh:
    return Intrinsic::getBaseName(call->getIntrinsicID()).split('.').second.str();
  default:
    return "";
  }
}

/// Its signature is that of the scalar built-in, which serves every width.
void call_builtin(Instruction& instruction, const std::string& name) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  const SmallVector<Value*> operands(call ? call->args() : std::as_const(instruction).operands());
  Signature signature{.name = name};
  SmallVector<Type*> types;
  for (const Value* operand : operands) {
    Type* type = types.emplace_back(operand->getType()->getScalarType());
    signature.parameters.push_back({.element = type->isHalfTy()     ? "Dh"
                                               : type->isFloatTy()  ? "f"
                                               : type->isDoubleTy() ? "d"
                                                                    : "i"});
  }
  const FunctionCallee builtin = instruction.getModule()->getOrInsertFunction(
      mangle(signature), FunctionType::get(instruction.getType()->getScalarType(), types, false));

  IRBuilder<> builder(&instruction);
  const auto* vector = dyn_cast<FixedVectorType>(instruction.getType());
  Value* result = PoisonValue::get(instruction.getType());
  for (unsigned i = 0; i < (vector ? vector->getNumElements() : 1); ++i) {
    SmallVector<Value*> arguments;
    for (Value* operand : operands)
      arguments.push_back(
          operand->getType()->isVectorTy() ? builder.CreateExtractElement(operand, i) : operand);
    Value* component = builder.CreateCall(builtin, arguments);
    result = vector ? builder.CreateInsertElement(result, component, i) : component;
  }
  instruction.replaceAllUsesWith(result);
  instruction.eraseFromParent();
}

} // namespace

void call_builtins_for_math(Module& module) {
  for (Function& function : module)
    for (Instruction& instruction : make_early_inc_range(instructions(function)))
      if (const std::string name = builtin_for(instruction); !name.empty())
        call_builtin(instruction, name);
}

} // namespace weft::compiler
