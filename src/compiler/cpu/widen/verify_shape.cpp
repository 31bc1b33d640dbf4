#include "compiler/common/claims.hpp"
#include "compiler/cpu/analysis/ranges.hpp"
#include "compiler/cpu/widen/lanes.hpp"
#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

Claim rule_of(const Instruction& instruction) {
  if (isa<GetElementPtrInst>(instruction))
    return Claim::shape_of_address;
  if (isa<CastInst>(instruction))
    return Claim::shape_of_cast;
  if (instruction.isBitwiseLogicOp())
    return Claim::shape_of_bitwise;
  return instruction.isShift() && instruction.getOpcode() != Instruction::Shl
             ? Claim::shape_of_shift
             : Claim::shape_of_sum;
}

/// The lanes in which a value is poison by a flag that shapes or ranges believe. LLVM hoists such
/// instructions out of their guards, so a running lane can have one, and nothing is claimed of it.
Value* find_poison(Lanes& lanes, Value* value, unsigned depth) {
  IRBuilder<>& builder = lanes.builder();
  Value* poison = Constant::getNullValue(lanes.vector_type(builder.getInt1Ty()));
  auto* const instruction = dyn_cast<Instruction>(value);
  // The test of a guess also computes with earlier guesses, and declines if those are wrong.
  if (special_call(*value) == Special::settled) {
    Value* const frozen = instruction->getOperand(0);
    return builder.CreateOr(
        builder.CreateICmpNE(lanes.vector(value), lanes.vector(frozen)),
        find_poison(lanes, isa<FreezeInst>(frozen) ? cast<User>(frozen)->getOperand(0) : frozen,
                    depth));
  }
  const bool is_bounded = special_call(*value) == Special::bounded;
  if (!instruction ||
      !(is_bounded || isa<BinaryOperator, CastInst, SelectInst, MinMaxIntrinsic>(value)) ||
      !value->getType()->isIntegerTy() || lanes.shape(value).is_uniform())
    return poison;
  const auto operand = [&](unsigned index) { return lanes.vector(instruction->getOperand(index)); };
  if (const auto* bits = dyn_cast<PossiblyDisjointInst>(value); bits && bits->isDisjoint())
    poison = builder.CreateIsNotNull(builder.CreateAnd(operand(0), operand(1)));
  else if (isa<ZExtInst>(value) && instruction->hasNonNeg())
    poison = builder.CreateIsNeg(operand(0));
  else if (is_bounded)
    poison = builder.CreateNot(is_within_bound(builder, operand(0), limit_of(*value)));
  if (depth > 0)
    for (Value* source : instruction->operand_values())
      poison = builder.CreateOr(poison, find_poison(lanes, source, depth - 1));
  return poison;
}

Value* lies_in(IRBuilder<>& builder, Value* vector, ValueRange range) {
  const auto constant = [&](int64_t number) {
    return ConstantInt::getSigned(vector->getType(), number);
  };
  return builder.CreateAnd(builder.CreateICmpSGE(vector, constant(range.low)),
                           builder.CreateICmpSLE(vector, constant(range.high)));
}

} // namespace

void verify_shape(Lanes& lanes, Instruction& instruction) {
  if (!isa<BinaryOperator, CastInst, GetElementPtrInst>(instruction))
    return;
  IRBuilder<>& builder = lanes.builder();
  const bool is_address = isa<GetElementPtrInst>(instruction),
             extends = isa<ZExtInst, SExtInst>(instruction);
  Value* poison = find_poison(lanes, &instruction, extends ? range_depth : 0);
  if (is_address)
    for (Value* index : drop_begin(instruction.operand_values()))
      if (!index->getType()->isIntegerTy(64))
        poison = builder.CreateOr(poison, find_poison(lanes, index, range_depth));
  if (extends)
    lanes.claim(Claim::range,
                builder.CreateOr(poison, lies_in(builder, lanes.vector(instruction.getOperand(0)),
                                                 range_of_extended(instruction))));

  Instruction* const plain = instruction.clone();
  plain->dropPoisonGeneratingAnnotations();
  plain->mutateType(lanes.vector_type(instruction.getType()));
  for (Use& operand : plain->operands())
    operand.set(is_address ? lanes.scalar_if_uniform(operand) : lanes.vector(operand));
  builder.Insert(plain);
  lanes.claim(rule_of(instruction),
              builder.CreateOr(poison, lanes.are_equal(plain, lanes.vector(&instruction))));

  const Shape& shape = lanes.shape(&instruction);
  if (shape.known_bits != 0 && instruction.getType()->isIntegerTy())
    claim(builder, Claim::low_bits,
          builder.CreateICmpEQ(builder.CreateAnd(lanes.scalar(&instruction),
                                                 maskTrailingOnes<uint64_t>(shape.known_bits)),
                               ConstantInt::get(instruction.getType(), shape.residue)));
}

} // namespace weft::compiler::cpu
