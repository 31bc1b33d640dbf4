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

using WordChange = function_ref<Value*(IRBuilder<>& builder, Value* word)>;

/// Changes the word at `pointer` by compare-and-swap before `end`, in the order and scope of `sum`.
/// Returns the old word.
Value* change_in_loop(const AtomicRMWInst& sum, Value* pointer, Instruction* end,
                      WordChange change) {
  IRBuilder<> builder(end);
  LoadInst* const first = builder.CreateAlignedLoad(builder.getInt32Ty(), pointer, Align(4));
  first->setAtomic(sum.getOrdering(), sum.getSyncScopeID());

  BasicBlock* const before = end->getParent();
  BasicBlock* const done = before->splitBasicBlock(end, "added");
  BasicBlock* const loop = BasicBlock::Create(end->getContext(), "add", before->getParent(), done);
  BasicBlock* const swap = BasicBlock::Create(end->getContext(), "swap", before->getParent(), done);
  before->getTerminator()->setSuccessor(0, loop);
  builder.SetInsertPoint(loop);
  PHINode* const old = builder.CreatePHI(builder.getInt32Ty(), 2);
  Value* const wanted = change(builder, old);
  // Programs often add zero, and would otherwise contend for the word.
  builder.CreateCondBr(builder.CreateICmpEQ(wanted, old), done, swap);
  builder.SetInsertPoint(swap);
  Value* const outcome = builder.CreateAtomicCmpXchg(
      pointer, old, wanted, Align(4), sum.getOrdering(), sum.getOrdering(), sum.getSyncScopeID());
  old->addIncoming(first, before);
  old->addIncoming(builder.CreateExtractValue(outcome, 0), swap);
  builder.CreateCondBr(builder.CreateExtractValue(outcome, 1), done, loop);
  return old;
}

Value* add_floats_in_loop(const AtomicRMWInst& sum, Instruction* end) {
  Value* const old =
      change_in_loop(sum, sum.getOperand(0), end, [&](IRBuilder<>& builder, Value* word) {
        Value* const total =
            builder.CreateFAdd(builder.CreateBitCast(word, sum.getType()), sum.getOperand(1));
        return builder.CreateBitCast(total, word->getType());
      });
  return IRBuilder<>(end).CreateBitCast(old, sum.getType());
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
  Value* const exact = add_floats_in_loop(sum, tiny);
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

bool is_sum_of_halves(const AtomicRMWInst& update) {
  return update.getType()->isHalfTy() &&
         is_contained({AtomicRMWInst::FAdd, AtomicRMWInst::FSub}, update.getOperation());
}

/// The bits of what `sum` makes of `old`.
Value* sum_of_halves(IRBuilder<>& builder, const AtomicRMWInst& sum, Value* old) {
  constexpr uint16_t quiet_bit = 0x0200, new_nan = 0xFE00;
  const auto bits = [&](Value* half) { return builder.CreateBitCast(half, builder.getInt16Ty()); };
  const auto if_nan = [&](Value* half, Value* then, Value* otherwise) {
    return builder.CreateSelect(builder.CreateFCmpUNO(half, half), then, otherwise);
  };
  Value* const operand = sum.getOperand(1);
  Value* const total = sum.getOperation() == AtomicRMWInst::FAdd ? builder.CreateFAdd(old, operand)
                                                                 : builder.CreateFSub(old, operand);
  Value* const brought = if_nan(operand, bits(operand), builder.getInt16(new_nan));
  return if_nan(total, builder.CreateOr(if_nan(old, bits(old), brought), quiet_bit), bits(total));
}

void add_halves_in_loop(AtomicRMWInst& sum) {
  IRBuilder<> outside(&sum);
  Value* const pointer = sum.getPointerOperand();
  Value* const offset = outside.CreateAnd(outside.CreatePtrToInt(pointer, outside.getInt32Ty()), 2);
  Value* const shift = outside.CreateShl(offset, 3);
  Value* const start = outside.CreatePtrAdd(pointer, outside.CreateNeg(offset));
  const auto half_in = [&](IRBuilder<>& builder, Value* word) {
    return builder.CreateTrunc(builder.CreateLShr(word, shift), builder.getInt16Ty());
  };
  Value* const old = change_in_loop(sum, start, &sum, [&](IRBuilder<>& builder, Value* word) {
    Value* const before = half_in(builder, word);
    Value* const after = sum_of_halves(builder, sum, builder.CreateBitCast(before, sum.getType()));
    Value* const flips = builder.CreateZExt(builder.CreateXor(before, after), word->getType());
    return builder.CreateXor(word, builder.CreateShl(flips, shift));
  });
  outside.SetInsertPoint(&sum);
  sum.replaceAllUsesWith(outside.CreateBitCast(half_in(outside, old), sum.getType()));
  sum.eraseFromParent();
}

SmallVector<AtomicRMWInst*> updates_in(Function& function,
                                       bool (*is_wanted)(const AtomicRMWInst&)) {
  SmallVector<AtomicRMWInst*> found;
  for (Instruction& instruction : instructions(function))
    if (auto* update = dyn_cast<AtomicRMWInst>(&instruction); update && is_wanted(*update))
      found.push_back(update);
  return found;
}

} // namespace

void keep_denormal_sums(Function& function) {
  if (function.getDenormalMode(APFloat::IEEEsingle()).inputsAreZero())
    return;
  for (AtomicRMWInst* sum : updates_in(function, may_flush))
    guard(*sum);
}

void keep_nans_in_sums(Function& function) {
  for (AtomicRMWInst* sum : updates_in(function, is_sum_of_halves))
    add_halves_in_loop(*sum);
}

} // namespace weft::compiler::ptx
