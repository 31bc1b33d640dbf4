#include "compiler/ptx/loop_analyses.hpp"
#include "compiler/ptx/passes.hpp"

#include <llvm/IR/InstIterator.h>

namespace weft::compiler::ptx {

using namespace llvm;

bool decide_comparisons(Function& function) {
  LoopAnalyses analyses(function);
  SmallVector<std::pair<ICmpInst*, bool>> decided;
  for (Instruction& instruction : instructions(function)) {
    auto* const test = dyn_cast<ICmpInst>(&instruction);
    if (!test || !test->getOperand(0)->getType()->isIntegerTy() ||
        !analyses.loops.getLoopFor(test->getParent()))
      continue;
    const auto range_of = [&](unsigned side) {
      const SCEV* const value = analyses.evolution.getSCEV(test->getOperand(side));
      return test->isSigned() ? analyses.evolution.getSignedRange(value)
                              : analyses.evolution.getUnsignedRange(value);
    };
    const ConstantRange left = range_of(0), right = range_of(1);
    if (left.icmp(test->getPredicate(), right))
      decided.emplace_back(test, true);
    else if (left.icmp(test->getInversePredicate(), right))
      decided.emplace_back(test, false);
  }
  for (const auto& [test, holds] : decided) {
    test->replaceAllUsesWith(ConstantInt::getBool(test->getType(), holds));
    test->eraseFromParent();
  }
  return !decided.empty();
}

} // namespace weft::compiler::ptx
