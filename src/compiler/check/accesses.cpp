#include "compiler/check/accesses.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace weft::compiler::check {

using namespace llvm;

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
