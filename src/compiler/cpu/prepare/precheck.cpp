#include "compiler/cpu/prepare/precheck.hpp"

#include "compiler/common/guard_division.hpp"
#include "compiler/cpu/ir/item.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>

namespace weft::compiler::cpu {

using namespace llvm;

Precheck::Precheck(Function& region)
    : region_(region), body_(region.front()),
      builder_(BasicBlock::Create(region.getContext(), "check", &region, &body_)),
      holds_(builder_.getTrue()) {
  builder_.SetInsertPoint(builder_.CreateBr(&body_));
}

bool Precheck::can_hoist(const Value* value, unsigned depth) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || instruction->getParent() == builder_.GetInsertBlock())
    return true;
  if (const auto known = hoistable_.find(value); known != hoistable_.end())
    return known->second;
  bool result = false;
  if (isa<LoadInst>(value))
    result = is_contained({parameter(region_, Parameter::launch),
                           parameter(region_, Parameter::arguments),
                           parameter(region_, Parameter::saved)},
                          instruction->getOperand(0)->stripInBoundsConstantOffsets());
  else
    result = depth < 24 &&
             (instruction->isIntDivRem() || special_call(*value) == Special::first ||
              isSafeToSpeculativelyExecute(instruction)) &&
             all_of(
                 instruction->operand_values(),
                 [&](const Value* operand) { return can_hoist(operand, depth + 1); });
  return hoistable_[value] = result;
}

IRBuilder<>& Precheck::hoist(Value* value) {
  auto* const instruction = dyn_cast<Instruction>(value);
  if (instruction && instruction->getParent() != builder_.GetInsertBlock()) {
    for (Value* operand : instruction->operand_values())
      hoist(operand);
    instruction->moveBefore(builder_.GetInsertPoint());
    instruction->dropUBImplyingAttrsAndMetadata();
    guard_division(*instruction);
  }
  return builder_;
}

void Precheck::require(Value* condition, bool expected) {
  Value* const met =
      hoist(condition).CreateFreeze(expected ? condition : builder_.CreateNot(condition));
  holds_ = builder_.CreateAnd(met, holds_);
}

bool Precheck::finish() {
  if (isa<Constant>(holds_))
    return false;
  BasicBlock* const decline = BasicBlock::Create(region_.getContext(), "decline", &region_);
  Instruction* const jump = &*builder_.GetInsertPoint();
  builder_.CreateCondBr(call_perhaps(builder_, builder_.CreateNot(holds_)), decline, &body_,
                        MDBuilder(region_.getContext()).createBranchWeights(1, 16));
  jump->eraseFromParent();
  builder_.SetInsertPoint(decline);
  builder_.CreateStore(builder_.getInt8(1), parameter(region_, Parameter::declined));
  builder_.CreateRetVoid();
  return true;
}

DenseSet<const Value*> find_indices(Function& region) {
  SmallVector<const Value*> pending;
  for (const Instruction& instruction : instructions(region))
    if (const Value* address = getLoadStorePointerOperand(&instruction))
      pending.push_back(address);
  DenseSet<const Value*> indices;
  while (!pending.empty()) {
    const auto* value = dyn_cast<Instruction>(pending.pop_back_val());
    if (value && value->getType()->isIntOrPtrTy() && !value->getType()->isIntegerTy(1) &&
        !value->mayReadFromMemory() && indices.insert(value).second)
      append_range(pending, value->operand_values());
  }
  return indices;
}

} // namespace weft::compiler::cpu
