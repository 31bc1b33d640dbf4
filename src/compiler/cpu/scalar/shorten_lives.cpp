#include "compiler/cpu/scalar/shorten_lives.hpp"

#include "compiler/common/pipeline.hpp"
#include "compiler/cpu/ir/ir_tools.hpp"

#include "compiler/common/live_values.hpp"
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

void share_counter(PHINode& counter, const Loop& loop, Divergence& divergence) {
  auto* const next = dyn_cast<Instruction>(counter.getIncomingValueForBlock(loop.getLoopLatch()));
  if (!next || !(next->getOpcode() == Instruction::Add || isa<GetElementPtrInst>(next)) ||
      counter.getType()->isVectorTy() || count(next->operand_values(), &counter) != 1 ||
      any_of(next->operand_values(), [&](const Value* operand) {
        return operand != &counter && divergence.diverges(operand);
      }))
    return;

  IRBuilder<> builder(next);
  const bool is_pointer = isa<GetElementPtrInst>(next);
  Value* const step = is_pointer ? emitGEPOffset(&builder, next->getDataLayout(), next)
                                 : next->getOperand(next->getOperand(0) == &counter ? 1 : 0);
  PHINode* const travelled =
      PHINode::Create(step->getType(), 2, "travelled", counter.getIterator());
  travelled->addIncoming(Constant::getNullValue(step->getType()), loop.getLoopPreheader());
  travelled->addIncoming(builder.CreateAdd(travelled, step), loop.getLoopLatch());

  builder.SetInsertPoint(loop.getHeader()->getFirstInsertionPt());
  Value* const start = counter.getIncomingValueForBlock(loop.getLoopPreheader());
  Value* const position =
      is_pointer ? builder.CreatePtrAdd(start, travelled) : builder.CreateAdd(start, travelled);
  divergence.add(position);
  counter.replaceAllUsesWith(position);
}

class Recomputer {
public:
  explicit Recomputer(Divergence& divergence) : divergence_(divergence) {}

  void move_to_uses(Instruction& value) {
    if (!is_cheap(value))
      return;
    for (Use& use : make_early_inc_range(value.uses()))
      if (BasicBlock* block = place_of(use)->getParent(); block != value.getParent())
        use.set(copy_into(&value, *block));
  }

private:
  static constexpr unsigned too_costly = 24;

  bool is_cheap(const Instruction& value) { return cost(&value) < too_costly; }

  unsigned cost(const Value* value) {
    const auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction)
      return 0;
    if (const auto known = costs_.find(value); known != costs_.end())
      return known->second;
    const bool reads_argument = isa<LoadInst>(value) &&
                                instruction->hasMetadata(LLVMContext::MD_invariant_load) &&
                                isa<Argument>(getUnderlyingObject(instruction->getOperand(0)));
    const bool is_arithmetic = isa<BinaryOperator, CastInst, ICmpInst, SelectInst,
                                   GetElementPtrInst, MinMaxIntrinsic, FreezeInst>(value) &&
                               !value->getType()->isFPOrFPVectorTy() &&
                               isSafeToSpeculativelyExecute(instruction);
    unsigned total = reads_argument || is_arithmetic ? 1 : too_costly;
    for (const Value* operand : instruction->operand_values()) {
      if (total >= too_costly)
        break;
      // A shared operand can be saved for next to nothing.
      const unsigned part = cost(operand);
      total += divergence_.diverges(operand) || !divergence_.diverges(value) ? part : 0;
    }
    return costs_[value] = std::min(total, too_costly);
  }

  Value* copy_into(Value* value, BasicBlock& block) {
    auto* const original = dyn_cast<Instruction>(value);
    if (!original || !is_cheap(*original))
      return value;
    if (Instruction* known = copies_.lookup({original, &block}))
      return known;
    Instruction* const copy = original->clone();
    for (Use& operand : copy->operands())
      operand.set(copy_into(operand, block));
    copy->insertBefore(insertion_points_.try_emplace(&block, &*block.getFirstInsertionPt())
                           .first->second->getIterator());
    if (divergence_.diverges(original))
      divergence_.add(copy);
    costs_[copy] = cost(original);
    return copies_[{original, &block}] = copy;
  }

  Divergence& divergence_;
  DenseMap<const Value*, unsigned> costs_;
  DenseMap<std::pair<Instruction*, BasicBlock*>, Instruction*> copies_;
  DenseMap<BasicBlock*, Instruction*> insertion_points_;
};

} // namespace

void shorten_lives(Function& item, ArrayRef<BasicBlock*> barriers, Divergence& divergence) {
  const DominatorTree dominators(item);
  const LoopInfo loops(dominators);
  for (const Loop* loop : loops.getLoopsInPreorder())
    if (loop->isLoopSimplifyForm() &&
        any_of(barriers, [&](BasicBlock* block) { return loop->contains(block); }))
      for (PHINode& counter : loop->getHeader()->phis())
        if (divergence.diverges(&counter))
          share_counter(counter, *loop, divergence);

  Recomputer recomputer(divergence);
  for (const auto& [value, where] : find_live_values(item, barriers))
    recomputer.move_to_uses(*value);
  run_function_passes(item, "dce");
}

} // namespace weft::compiler::cpu
