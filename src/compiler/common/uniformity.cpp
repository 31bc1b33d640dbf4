#include "compiler/common/uniformity.hpp"

#include "compiler/common/pipeline.hpp"

#include <llvm/ADT/GenericUniformityImpl.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetTransformInfoImpl.h>
#include <llvm/Analysis/UniformityAnalysis.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::compiler {
namespace {

using namespace llvm;
using Nature = Uniformity::Nature;

/// LLVM's analysis was written for GPUs, and asks its target where divergence begins.
class LockstepTarget final : public TargetTransformInfoImplCRTPBase<LockstepTarget> {
public:
  LockstepTarget(const DataLayout& layout, function_ref<Nature(const Value&)> nature_of)
      : TargetTransformInfoImplCRTPBase(layout), nature_of_(nature_of) {}

  bool hasBranchDivergence(const Function* /*function*/) const override { return true; }

  InstructionUniformity getInstructionUniformity(const Value* value) const override {
    const Nature nature = nature_of_(*value);
    return nature == Nature::differs  ? InstructionUniformity::NeverUniform
           : nature == Nature::shared ? InstructionUniformity::AlwaysUniform
                                      : InstructionUniformity::Default;
  }

private:
  function_ref<Nature(const Value&)> nature_of_;
};

bool has_loop_with_two_entries(Function& function) {
  ReversePostOrderTraversal<Function*> order(&function);
  const LoopInfo loops{DominatorTree(function)};
  return containsIrreducibleCFG<const BasicBlock*>(order, loops);
}

} // namespace

void give_loops_one_entry(Function& function) {
  if (has_loop_with_two_entries(function))
    run_function_passes(function, "lower-switch,unreachableblockelim,fix-irreducible");
}

void close_loops(Function& function) {
  removeUnreachableBlocks(function);
  give_loops_one_entry(function);
  run_function_passes(function, "loop-simplify,lcssa");
}

Uniformity::Uniformity(Function& function, function_ref<Nature(const Value&)> nature_of) {
  const DominatorTree dominators(function);
  CycleInfo cycles;
  cycles.compute(function);
  const TargetTransformInfo target(
      std::make_unique<LockstepTarget>(function.getDataLayout(), nature_of));
  UniformityInfo uniformity(dominators, cycles, &target);
  uniformity.compute();
  for (const Argument& argument : function.args())
    if (nature_of(argument) == Nature::differs)
      divergent_.insert(&argument);
  for (const Instruction& instruction : instructions(function))
    if (instruction.isTerminator()
            ? uniformity.hasDivergentTerminator(*instruction.getParent())
            : uniformity.isDivergent(static_cast<const Value*>(&instruction)))
      divergent_.insert(&instruction);
}

} // namespace weft::compiler
