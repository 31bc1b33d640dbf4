#include "compiler/common/contraction.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler {

using namespace llvm;

namespace {

Instruction* contractible_product(Value* value) {
  auto* product = dyn_cast<Instruction>(value);
  return product && product->getOpcode() == Instruction::FMul && product->hasAllowContract() &&
                 product->hasOneUse()
             ? product
             : nullptr;
}

void pair_with_product(Instruction& sum) {
  const unsigned side = contractible_product(sum.getOperand(0)) ? 0 : 1;
  Instruction* product = contractible_product(sum.getOperand(side));
  if (!product || product->getParent() != sum.getParent())
    return;
  IRBuilder<> builder(&sum);
  builder.setFastMathFlags(sum.getFastMathFlags() & product->getFastMathFlags());
  Value* factor = product->getOperand(0);
  Value* addend = sum.getOperand(1 - side);
  if (sum.getOpcode() == Instruction::FSub) {
    Value*& subtracted = side == 0 ? addend : factor;
    subtracted = builder.CreateFNeg(subtracted);
  }
  sum.replaceAllUsesWith(builder.CreateIntrinsic(Intrinsic::fmuladd, {sum.getType()},
                                                 {factor, product->getOperand(1), addend}));
  sum.eraseFromParent();
  product->eraseFromParent();
}

} // namespace

void pair_contractible(Module& module) {
  for (Function& function : module)
    for (Instruction& instruction : make_early_inc_range(instructions(function)))
      if (is_contained({Instruction::FAdd, Instruction::FSub}, instruction.getOpcode()) &&
          instruction.hasAllowContract())
        pair_with_product(instruction);
}

void settle_contraction(Module& module, Fusion fusion) {
  for (Function& function : module) {
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      if (isa<FPMathOperator>(instruction))
        instruction.setHasAllowContract(false);
      auto* call = dyn_cast<IntrinsicInst>(&instruction);
      if (!call || call->getIntrinsicID() != Intrinsic::fmuladd)
        continue;
      if (fusion == Fusion::all ||
          (fusion == Fusion::except_half && !call->getType()->getScalarType()->isHalfTy())) {
        call->setCalledFunction(
            Intrinsic::getOrInsertDeclaration(&module, Intrinsic::fma, {call->getType()}));
        continue;
      }
      IRBuilder<> builder(call);
      builder.setFastMathFlags(call->getFastMathFlags());
      call->replaceAllUsesWith(builder.CreateFAdd(
          builder.CreateFMul(call->getOperand(0), call->getOperand(1)), call->getOperand(2)));
      call->eraseFromParent();
    }
  }
}

void make_exact(Module& module, bool only_accuracy) {
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      instruction.setMetadata(LLVMContext::MD_fpmath, nullptr);
      if (!only_accuracy && isa<FPMathOperator>(instruction))
        instruction.copyFastMathFlags(FastMathFlags());
    }
  }
}

} // namespace weft::compiler
