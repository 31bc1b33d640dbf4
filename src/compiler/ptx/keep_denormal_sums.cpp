#include "compiler/ptx/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

/// From here up, an addend's neighbours are 2^-124 or more away. Adding a denormal then rounds to
/// the addend, as adding zero does, and no sum with a normal number is denormal.
constexpr float least_safe_addend = 0x1p-100F;

/// Adds by compare-and-swap before `end`, and returns the old value.
Value* add_in_loop(const AtomicRMWInst& sum, Instruction* end) {
  IRBuilder<> builder(end);
  Value* const pointer = sum.getOperand(0);
  LoadInst* const first = builder.CreateAlignedLoad(builder.getInt32Ty(), pointer, sum.getAlign());
  first->setAtomic(sum.getOrdering(), sum.getSyncScopeID());

  BasicBlock* const before = end->getParent();
  BasicBlock* const done = before->splitBasicBlock(end, "added");
  BasicBlock* const loop = BasicBlock::Create(end->getContext(), "add", before->getParent(), done);
  BasicBlock* const swap = BasicBlock::Create(end->getContext(), "swap", before->getParent(), done);
  before->getTerminator()->setSuccessor(0, loop);
  builder.SetInsertPoint(loop);
  PHINode* const bits = builder.CreatePHI(builder.getInt32Ty(), 2);
  Value* const old = builder.CreateBitCast(bits, sum.getType());
  Value* const wanted =
      builder.CreateBitCast(builder.CreateFAdd(old, sum.getOperand(1)), bits->getType());
  // Programs often add zero, and would otherwise contend for the word.
  builder.CreateCondBr(builder.CreateICmpEQ(wanted, bits), done, swap);
  builder.SetInsertPoint(swap);
  Value* const outcome =
      builder.CreateAtomicCmpXchg(pointer, bits, wanted, sum.getAlign(), sum.getOrdering(),
                                  sum.getOrdering(), sum.getSyncScopeID());
  bits->addIncoming(first, before);
  bits->addIncoming(builder.CreateExtractValue(outcome, 0), swap);
  builder.CreateCondBr(builder.CreateExtractValue(outcome, 1), done, loop);
  return old;
}

void guard(AtomicRMWInst& sum) {
  IRBuilder<> builder(&sum);
  Value* const is_tiny =
      builder.CreateFCmpOLT(builder.CreateUnaryIntrinsic(Intrinsic::fabs, sum.getValOperand()),
                            ConstantFP::get(sum.getType(), least_safe_addend));
  Instruction *tiny = nullptr, *usual = nullptr;
  SplitBlockAndInsertIfThenElse(is_tiny, &sum, &tiny, &usual);
  PHINode* const old = PHINode::Create(sum.getType(), 2, "", sum.getIterator());
  sum.replaceAllUsesWith(old);
  sum.moveBefore(usual->getIterator());
  Value* const exact = add_in_loop(sum, tiny);
  old->addIncoming(exact, tiny->getParent());
  old->addIncoming(&sum, usual->getParent());
  if (old->use_empty())
    old->eraseFromParent();
}

bool may_flush(const AtomicRMWInst& update) {
  const auto* addend = dyn_cast<ConstantFP>(update.getValOperand());
  return update.getOperation() == AtomicRMWInst::FAdd && update.getType()->isFloatTy() &&
         !(addend && std::abs(addend->getValue().convertToFloat()) >= least_safe_addend);
}

} // namespace

void keep_denormal_sums(Function& function) {
  if (function.getDenormalMode(APFloat::IEEEsingle()).inputsAreZero())
    return;
  SmallVector<AtomicRMWInst*> sums;
  for (Instruction& instruction : instructions(function))
    if (auto* update = dyn_cast<AtomicRMWInst>(&instruction); update && may_flush(*update))
      sums.push_back(update);
  for (AtomicRMWInst* sum : sums)
    guard(*sum);
}

} // namespace weft::compiler::ptx
