#include "compiler/common/guard_division.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace weft::compiler {

using namespace llvm;

void guard_division(Instruction& division) {
  if (!division.isIntDivRem() || isSafeToSpeculativelyExecute(&division))
    return;
  IRBuilder<> builder(&division);
  Value* const one = ConstantInt::get(division.getType(), 1);
  Value* const divisor = builder.CreateFreeze(division.getOperand(1));
  if (division.getOpcode() == Instruction::UDiv || division.getOpcode() == Instruction::URem) {
    division.setOperand(1, builder.CreateBinaryIntrinsic(Intrinsic::umax, divisor, one));
    return;
  }
  // The test must not involve the dividend, or a divisor that all lanes share would differ.
  Value* const traps = builder.CreateICmpULE(builder.CreateAdd(divisor, one), one);
  division.setOperand(1, builder.CreateSelect(traps, one, divisor));
  if (division.getOpcode() != Instruction::SDiv)
    return;
  // The sign goes on the quotient, so that a dividend that steps evenly is still seen to.
  builder.SetInsertPoint(division.getNextNode());
  Value* const quotient = builder.CreateMul(&division, builder.CreateSelect(traps, divisor, one));
  division.replaceUsesWithIf(quotient, [&](const Use& use) { return use.getUser() != quotient; });
}

void guard_divisions(Function& function) {
  for (Instruction& instruction : instructions(function))
    guard_division(instruction);
}

} // namespace weft::compiler
