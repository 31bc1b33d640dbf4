#include "compiler/cpu/ir/loop_tools.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

namespace weft::compiler::cpu {

using namespace llvm;

LoopTools::LoopTools(Function& function)
    : dominators_(function), loops_(dominators_), assumptions_(function),
      library_description_(function.getParent()->getTargetTriple()), library_(library_description_),
      evolution_(function, library_, assumptions_, dominators_, loops_) {
  for (Loop* loop : to_vector(loops_))
    simplifyLoop(loop, &dominators_, &loops_, &evolution_, &assumptions_, nullptr, false);
  for (Loop* loop : loops_)
    formLCSSARecursively(*loop, dominators_, &loops_, &evolution_);
}

SmallVector<Loop*> LoopTools::loops() const {
  SmallVector<Loop*> list = loops_.getLoopsInPreorder();
  std::ranges::reverse(list);
  return list;
}

bool LoopTools::unroll(Loop& loop, unsigned count, bool with_remainder) {
  const TargetTransformInfo target(loop.getHeader()->getDataLayout());
  UnrollLoopOptions options{};
  options.Count = count;
  options.Runtime = with_remainder;
  options.AllowExpensiveTripCount = true;
  return UnrollLoop(&loop, options, &loops_, &evolution_, &dominators_, &assumptions_, &target,
                    nullptr, true) != LoopUnrollResult::Unmodified;
}

std::optional<int64_t> step_of(const SCEV* value, const Loop& loop, ScalarEvolution& evolution) {
  if (evolution.isLoopInvariant(value, &loop))
    return 0;
  if (const auto* cast = dyn_cast<SCEVCastExpr>(value))
    return step_of(cast->getOperand(), loop, evolution);
  const auto* sum = dyn_cast<SCEVNAryExpr>(value);
  if (!sum || sum->getNumOperands() < 2)
    return std::nullopt;
  if (const auto* step = dyn_cast<SCEVConstant>(sum->getOperand(1));
      step && isa<SCEVAddRecExpr>(sum))
    return step->getAPInt().trySExtValue();
  if (const auto* factor = dyn_cast<SCEVConstant>(sum->getOperand(0));
      factor && isa<SCEVMulExpr>(sum) && sum->getNumOperands() == 2) {
    const std::optional<int64_t> step = step_of(sum->getOperand(1), loop, evolution);
    return step ? (factor->getAPInt() * *step).trySExtValue() : std::nullopt;
  }
  if (!isa<SCEVAddExpr>(sum))
    return std::nullopt;
  uint64_t total = 0;
  for (const SCEV* term : sum->operands()) {
    const std::optional<int64_t> step = step_of(term, loop, evolution);
    if (!step)
      return std::nullopt;
    total += *step;
  }
  return total;
}

uint64_t loop_size(const Loop& loop) {
  uint64_t size = 0;
  for (const BasicBlock* block : loop.blocks())
    size += count_if(*block, [](const Instruction& instruction) {
      return !isa<PHINode>(instruction) && !instruction.isTerminator();
    });
  return size;
}

} // namespace weft::compiler::cpu
