#include "compiler/ptx/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::compiler::ptx {

using namespace llvm;
using namespace PatternMatch;

namespace {

/// PTX promises 2 ulp for div.full, and 1 for rcp.approx and sqrt.approx.
constexpr float worst_ulps = 2;

Value* approximate(IRBuilder<>& builder, Instruction& exact, ArrayRef<Value*> operands) {
  const bool flush = exact.getFunction()->getDenormalMode(APFloat::IEEEsingle()).inputsAreZero();
  if (exact.getOpcode() != Instruction::FDiv)
    return builder.CreateIntrinsic(
        flush ? Intrinsic::nvvm_sqrt_approx_ftz_f : Intrinsic::nvvm_sqrt_approx_f, operands);
  if (exact.hasApproxFunc())
    return builder.CreateIntrinsic(
        flush ? Intrinsic::nvvm_div_approx_ftz_f : Intrinsic::nvvm_div_approx_f, operands);
  return builder.CreateIntrinsic(flush ? Intrinsic::nvvm_div_full_ftz : Intrinsic::nvvm_div_full,
                                 operands);
}

/// The instructions are scalar.
Value* approximate_each(Instruction& exact, ArrayRef<Value*> operands) {
  IRBuilder<> builder(&exact);
  const auto* vector = dyn_cast<FixedVectorType>(exact.getType());
  if (!vector)
    return approximate(builder, exact, operands);
  Value* result = PoisonValue::get(exact.getType());
  for (unsigned lane = 0; lane < vector->getNumElements(); ++lane) {
    SmallVector<Value*, 2> parts;
    for (Value* operand : operands)
      parts.push_back(builder.CreateExtractElement(operand, lane));
    result = builder.CreateInsertElement(result, approximate(builder, exact, parts), lane);
  }
  return result;
}

} // namespace

void approximate_math(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    const auto* operation = dyn_cast<FPMathOperator>(&instruction);
    if (!operation || !instruction.getType()->getScalarType()->isFloatTy() ||
        (operation->getFPAccuracy() < worst_ulps && !operation->hasApproxFunc()))
      continue;
    SmallVector<Value*, 2> operands;
    if (instruction.getOpcode() == Instruction::FDiv)
      operands = {instruction.getOperand(0), instruction.getOperand(1)};
    else if (match(&instruction, m_Sqrt(m_Value())))
      operands = {instruction.getOperand(0)};
    else
      continue;
    instruction.replaceAllUsesWith(approximate_each(instruction, operands));
    instruction.eraseFromParent();
  }
}

} // namespace weft::compiler::ptx
