#include "compiler/check/accesses.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace weft::compiler::check {

using namespace llvm;

uint64_t Access::size() const {
  const auto* constant = dyn_cast<ConstantInt>(length);
  return constant ? constant->getZExtValue() : 0;
}

SmallVector<Access, 2> accesses_of(Instruction& instruction) {
  using Kind = CheckSite::Kind;
  if (is_own(instruction))
    return {};
  const auto single = [&]<class Some>(Some& access, Kind kind, Type* type, bool acquires) {
    return Access{.pointer = &access.getOperandUse(Some::getPointerOperandIndex()),
                  .kind = kind,
                  .length = ConstantInt::get(Type::getInt64Ty(access.getContext()),
                                             access.getDataLayout().getTypeStoreSize(type)),
                  .alignment = access.getAlign(),
                  .acquires = acquires && !access.use_empty()};
  };
  if (auto* load = dyn_cast<LoadInst>(&instruction))
    return {single(*load, load->isAtomic() ? Kind::atomic_read : Kind::read, load->getType(),
                   isAcquireOrStronger(load->getOrdering()))};
  if (auto* store = dyn_cast<StoreInst>(&instruction))
    return {single(*store, store->isAtomic() ? Kind::atomic_write : Kind::write,
                   store->getValueOperand()->getType(), false)};
  if (auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return {single(*swap, Kind::atomic_update, swap->getNewValOperand()->getType(), true)};
  if (auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
    const bool exchanges = update->getOperation() == AtomicRMWInst::Xchg;
    return {single(*update,
                   exchanges && update->use_empty() ? Kind::atomic_write : Kind::atomic_update,
                   update->getType(), exchanges || isAcquireOrStronger(update->getOrdering()))};
  }
  auto* const block = dyn_cast<MemIntrinsic>(&instruction);
  if (!block)
    return {};
  SmallVector<Access, 2> both{{&block->getRawDestUse(), Kind::write, block->getLength(),
                               block->getDestAlign().valueOrOne(), true}};
  if (auto* copy = dyn_cast<MemTransferInst>(block))
    both.push_back({&copy->getRawSourceUse(), Kind::read, copy->getLength(),
                    copy->getSourceAlign().valueOrOne(), true});
  return both;
}

bool lies_plainly_within(const Access& access, function_ref<uint64_t(const Value*)> size_of) {
  APInt offset(64, 0);
  const uint64_t room = size_of(access.pointer->get()->stripAndAccumulateConstantOffsets(
      access.instruction().getDataLayout(), offset, true));
  return access.size() != 0 && access.size() <= room && offset.ule(room - access.size()) &&
         (access.is_block || isAligned(access.alignment, offset.getZExtValue()));
}

Value* divides_by_zero(IRBuilder<>& builder, Instruction& instruction) {
  if (!instruction.isIntDivRem())
    return nullptr;
  Value* const is_zero = any_component(builder, builder.CreateIsNull(instruction.getOperand(1)));
  return is_zero == builder.getFalse() ? nullptr : is_zero;
}

void mark_as_own(Instruction* instruction) {
  instruction->setNoSanitizeMetadata();
}

bool is_own(const Instruction& instruction) {
  return instruction.hasMetadata(LLVMContext::MD_nosanitize);
}

Value* any_component(IRBuilder<>& builder, Value* conditions) {
  const auto* const vector = dyn_cast<FixedVectorType>(conditions->getType());
  if (!vector)
    return conditions;
  Value* any = builder.CreateExtractElement(conditions, uint64_t{0});
  for (uint64_t index = 1; index < vector->getNumElements(); ++index)
    any = builder.CreateOr(any, builder.CreateExtractElement(conditions, index));
  return any;
}

void gather_variables(Function& function) {
  const BasicBlock::iterator start = function.front().getFirstNonPHIOrDbgOrAlloca();
  for (Instruction& instruction : make_early_inc_range(make_range(start, function.front().end())))
    if (isa<AllocaInst>(instruction))
      instruction.moveBefore(start);
}

void enter_branch(IRBuilder<>& builder, Value* condition) {
  const DebugLoc location = builder.getCurrentDebugLocation();
  Instruction* const end = SplitBlockAndInsertIfThen(condition, builder.GetInsertPoint(), false);
  end->setDebugLoc(location);
  end->getParent()->getSinglePredecessor()->getTerminator()->setDebugLoc(location);
  builder.SetInsertPoint(end);
}

} // namespace weft::compiler::check
