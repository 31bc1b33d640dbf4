#include "compiler/cpu/emit/keep_selects.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/MDBuilder.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

/// Enough for a comparison of two keys that also tests them for NaN.
constexpr unsigned longest_condition = 5;

/// Arguments and sizes are loaded too, but as invariants.
bool comes_from_data(const Value* value, unsigned steps) {
  if (const auto* load = dyn_cast<LoadInst>(value))
    return !load->hasMetadata(LLVMContext::MD_invariant_load);
  return steps != 0 && isa<CmpInst, BinaryOperator, CastInst, SelectInst, FreezeInst>(value) &&
         any_of(cast<User>(value)->operand_values(),
                [&](const Value* operand) { return comes_from_data(operand, steps - 1); });
}

/// What the next trip of a loop has to wait for.
DenseSet<const Value*> carried_by(const Loop& loop) {
  SetVector<const Value*> carried;
  carried.insert_range(make_pointer_range(loop.getHeader()->phis()));
  for (size_t next = 0; next < carried.size(); ++next)
    for (const Value* operand : cast<User>(carried[next])->operand_values())
      if (const auto* source = dyn_cast<Instruction>(operand); source && loop.contains(source))
        carried.insert(source);
  return {carried.begin(), carried.end()};
}

} // namespace

void keep_selects(Function& function) {
  MDNode* const unpredictable = MDBuilder(function.getContext()).createUnpredictable();
  const LoopInfo loops{DominatorTree(function)};
  for (const Loop* outer : loops.getLoopsInPreorder()) {
    if (outer->isInnermost())
      continue;
    const DenseSet<const Value*> carried = carried_by(*outer);
    for (const Loop* inner : *outer)
      for (BasicBlock* block : inner->isInnermost() ? inner->getBlocks() : ArrayRef<BasicBlock*>())
        for (Instruction& instruction : *block)
          if (isa<SelectInst>(instruction) && !instruction.getType()->isVectorTy() &&
              !carried.contains(&instruction) &&
              comes_from_data(instruction.getOperand(0), longest_condition))
            instruction.setMetadata(LLVMContext::MD_unpredictable, unpredictable);
  }
}

} // namespace weft::compiler::cpu
