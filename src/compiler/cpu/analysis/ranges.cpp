#include "compiler/cpu/analysis/ranges.hpp"

#include "compiler/cpu/ir/item.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

ConstantRange find_range(const Value* value, unsigned depth) {
  const unsigned bits = value->getType()->getIntegerBitWidth();
  ConstantRange any = ConstantRange::getFull(bits);
  if (const auto* constant = dyn_cast<ConstantInt>(value))
    return {constant->getValue()};
  if (const auto* argument = dyn_cast<Argument>(value))
    return argument->getRange().value_or(any);
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || depth == 0)
    return any;

  const auto operand = [&](unsigned index) {
    return find_range(instruction->getOperand(index), depth - 1);
  };
  ConstantRange range = any;
  if (const auto* operation = dyn_cast<BinaryOperator>(value)) {
    range = operand(0).binaryOp(operation->getOpcode(), operand(1));
  } else if (isa<ZExtInst, SExtInst, TruncInst>(value)) {
    range = operand(0).castOp(cast<CastInst>(value)->getOpcode(), bits);
  } else if (isa<SelectInst>(value)) {
    range = operand(1).unionWith(operand(2), ConstantRange::Signed);
  } else if (const auto* limit = dyn_cast<MinMaxIntrinsic>(value)) {
    range = ConstantRange::intrinsic(limit->getIntrinsicID(), {operand(0), operand(1)});
  } else if (special_call(*value) == Special::bounded) {
    const APInt limit(bits, limit_of(*value));
    range = operand(0).intersectWith(ConstantRange::getNonEmpty(-limit, limit + 1),
                                     ConstantRange::Signed);
  } else if (special_call(*value) == Special::settled) {
    // It stands for a frozen value only where that was not poison.
    const auto* frozen = dyn_cast<FreezeInst>(instruction->getOperand(0));
    range = find_range((frozen ? frozen : instruction)->getOperand(0), depth);
  } else if (const MDNode* known = instruction->getMetadata(LLVMContext::MD_range)) {
    range = getConstantRangeFromMetadata(*known);
  }
  // An empty range is that of a value that is always poison.
  return range.isEmptySet() ? any : range;
}

} // namespace

ValueRange range_of(const Value* value) {
  if (value->getType()->getIntegerBitWidth() > 64)
    return {};
  const ConstantRange range = find_range(value, range_depth);
  return {range.getSignedMin().getSExtValue(), range.getSignedMax().getSExtValue()};
}

ValueRange range_of_extended(const Value& extension) {
  ValueRange range = range_of(cast<CastInst>(extension).getOperand(0));
  if (const auto* unsigned_one = dyn_cast<ZExtInst>(&extension);
      unsigned_one && unsigned_one->hasNonNeg())
    range = {std::max<int64_t>(range.low, 0), std::max<int64_t>(range.high, 0)};
  return range;
}

} // namespace weft::compiler::cpu
