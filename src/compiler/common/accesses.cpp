#include "compiler/common/accesses.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler {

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

void mark_as_own(Instruction* instruction) {
  instruction->setNoSanitizeMetadata();
}

bool is_own(const Instruction& instruction) {
  return instruction.hasMetadata(LLVMContext::MD_nosanitize);
}

} // namespace weft::compiler
