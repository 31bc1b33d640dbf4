#include "compiler/cpu/analysis/divergence.hpp"

#include "compiler/cpu/ir/item.hpp"

#include <llvm/ADT/GenericUniformityImpl.h>
#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/TargetTransformInfoImpl.h>
#include <llvm/Analysis/UniformityAnalysis.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

/// LLVM's analysis was written for GPUs, and asks its target where divergence begins.
class LockstepTarget final : public TargetTransformInfoImplCRTPBase<LockstepTarget> {
public:
  LockstepTarget(const DataLayout& layout, ArrayRef<const Value*> sources)
      : TargetTransformInfoImplCRTPBase(layout), sources_(sources) {}

  bool hasBranchDivergence(const Function* /*function*/) const override { return true; }

  InstructionUniformity getInstructionUniformity(const Value* value) const override {
    const Special special = special_call(*value);
    if (special == Special::any)
      return InstructionUniformity::AlwaysUniform;
    const auto* instruction = dyn_cast<Instruction>(value);
    const bool is_source =
        special == Special::ballot || special == Special::shuffle ||
        (instruction ? differs_by_nature(*instruction) : is_contained(sources_, value));
    return is_source ? InstructionUniformity::NeverUniform : InstructionUniformity::Default;
  }

private:
  ArrayRef<const Value*> sources_;
};

} // namespace

Divergence::Divergence(Function& function, ArrayRef<const Value*> sources)
    : divergent_(sources.begin(), sources.end()) {
  const DominatorTree dominators(function);
  CycleInfo cycles;
  cycles.compute(function);
  const TargetTransformInfo target(
      std::make_unique<LockstepTarget>(function.getDataLayout(), sources));
  UniformityInfo uniformity(dominators, cycles, &target);
  uniformity.compute();
  for (const Instruction& instruction : instructions(function))
    if (instruction.isTerminator()
            ? uniformity.hasDivergentTerminator(*instruction.getParent())
            : uniformity.isDivergent(static_cast<const Value*>(&instruction)))
      divergent_.insert(&instruction);
}

} // namespace weft::compiler::cpu
