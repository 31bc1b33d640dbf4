#include "compiler/common/licences.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace weft::compiler {

using namespace llvm;

void use_licences(Module& module) {
  for (Function& function : module) {
    for (Instruction& division : make_early_inc_range(instructions(function))) {
      if (division.getOpcode() != Instruction::FDiv || !division.hasAllowReciprocal() ||
          !isa<Constant>(division.getOperand(1)))
        continue;
      IRBuilder<> builder(&division);
      auto* const reciprocal = dyn_cast<Constant>(
          builder.CreateFDiv(ConstantFP::get(division.getType(), 1), division.getOperand(1)));
      if (!reciprocal || !reciprocal->isNormalFP())
        continue;
      division.replaceAllUsesWith(
          builder.CreateFMulFMF(division.getOperand(0), reciprocal, &division));
      division.eraseFromParent();
    }
  }
}

void withdraw_licences(Module& module) {
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      if (!isa<FPMathOperator>(instruction))
        continue;
      instruction.setHasAllowReassoc(false);
      instruction.setHasAllowReciprocal(false);
      instruction.setHasNoSignedZeros(false);
    }
  }
}

} // namespace weft::compiler
