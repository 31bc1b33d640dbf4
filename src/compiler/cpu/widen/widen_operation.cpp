#include "compiler/cpu/widen/lanes.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

constexpr unsigned float_bits = 23;

bool wants_quotient(Instruction::BinaryOps opcode) {
  return opcode == Instruction::SDiv || opcode == Instruction::UDiv;
}

/// There is no vector instruction for integer division, but a double holds every 32-bit quotient
/// closely enough to truncate to it, and a float every one of 23 bits.
Value* divide_as_reals(Lanes& lanes, Instruction::BinaryOps opcode, Value* dividend, Value* divisor,
                       unsigned bits) {
  IRBuilder<>& builder = lanes.builder();
  const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  Type* const real =
      lanes.vector_type(bits > float_bits ? builder.getDoubleTy() : builder.getFloatTy());
  const auto to_real = is_signed ? Instruction::SIToFP : Instruction::UIToFP;
  Value* const quotient =
      builder.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI,
                         builder.CreateFDiv(builder.CreateCast(to_real, dividend, real),
                                            builder.CreateCast(to_real, divisor, real)),
                         dividend->getType());
  return wants_quotient(opcode) ? quotient
                                : builder.CreateSub(dividend, builder.CreateMul(quotient, divisor));
}

/// Most numbers are far smaller than their type allows: ids and sizes have 64 bits, but nearly
/// always fit in 31. This divides in `few_bits` if those of all lanes do.
Value* divide_small_first(Lanes& lanes, Instruction::BinaryOps opcode, Value* dividend,
                          Value* divisor, unsigned few_bits) {
  IRBuilder<>& builder = lanes.builder();
  Type* const type = dividend->getType();
  const bool is_long = type->getScalarSizeInBits() > 32;
  // A running lane may hold poison that it never uses, which must not decide for the others.
  dividend = builder.CreateFreeze(dividend);
  if (Value* mask = lanes.mask(); mask && is_long) {
    dividend = builder.CreateSelect(mask, dividend, Constant::getNullValue(type));
    divisor = builder.CreateSelect(mask, divisor, ConstantInt::get(type, 1));
  }
  const auto small = [&] {
    Type* const words = lanes.vector_type(builder.getInt32Ty());
    return Values{builder.CreateZExt(
        divide_as_reals(lanes, wants_quotient(opcode) ? Instruction::SDiv : Instruction::SRem,
                        builder.CreateTrunc(dividend, words), builder.CreateTrunc(divisor, words),
                        few_bits),
        type)};
  };
  const auto large = [&] {
    return Values{is_long ? builder.CreateBinOp(opcode, dividend, divisor)
                          : divide_as_reals(lanes, opcode, dividend, divisor, 32)};
  };
  Value* too_large = builder.CreateIsNotNull(
      builder.CreateAnd(builder.CreateOr(dividend, divisor),
                        APInt::getBitsSetFrom(type->getScalarSizeInBits(), few_bits)));
  if (Value* mask = lanes.mask(); mask && !is_long)
    too_large = builder.CreateLogicalAnd(mask, too_large);
  return emit_choice(builder, builder.CreateIsNull(lanes.to_bits(too_large)), small, large)[0];
}

Value* divide(Lanes& lanes, Instruction& division) {
  Value *dividend = lanes.vector(division.getOperand(0)),
        *divisor = lanes.vector(division.getOperand(1));
  const auto opcode = static_cast<Instruction::BinaryOps>(division.getOpcode());
  const unsigned bits = division.getType()->getIntegerBitWidth();
  if (isSafeToSpeculativelyExecute(&division))
    return lanes.builder().CreateBinOp(opcode, dividend, divisor);
  return bits < 32
             ? divide_as_reals(lanes, opcode, dividend, divisor, bits)
             : divide_small_first(lanes, opcode, dividend, divisor, bits > 32 ? 31 : float_bits);
}

/// The high word of a product of two words, or null for anything else. Processors multiply the even
/// lanes, so two such products need no 64-bit lanes.
Value* multiply_high(Lanes& lanes, Instruction& shift) {
  using namespace PatternMatch;
  IRBuilder<>& builder = lanes.builder();
  Value *left = nullptr, *right = nullptr;
  if (!shift.getType()->isIntegerTy(64) || lanes.width() < 4 ||
      !match(&shift, m_Shr(m_Mul(m_Value(left), m_Value(right)), m_SpecificInt(32))))
    return nullptr;
  const auto is_word = [&](const Value* factor) {
    const auto* number = dyn_cast<ConstantInt>(factor);
    return number ? number->getValue().isIntN(32)
                  : isa<ZExtInst>(factor) &&
                        cast<User>(factor)->getOperand(0)->getType()->isIntegerTy(32);
  };
  if (!is_word(left) || !is_word(right))
    return nullptr;
  Type* const words = lanes.vector_type(builder.getInt32Ty());
  Type* const pairs = FixedVectorType::get(builder.getInt64Ty(), lanes.width() / 2);
  const auto product = [&](bool odd) {
    const auto half_of = [&](Value* factor) {
      Value* const both = builder.CreateBitCast(
          builder.CreateFreeze(builder.CreateTrunc(lanes.vector(factor), words)), pairs);
      return odd ? builder.CreateLShr(both, 32) : builder.CreateAnd(both, UINT32_MAX);
    };
    return builder.CreateBitCast(
        behind_fence(builder, builder.CreateMul(half_of(left), half_of(right))), words);
  };
  const auto high_words = map_to_vector(seq(lanes.width()), [&](unsigned lane) -> int {
    return (lane | 1) + lane % 2 * lanes.width();
  });
  Value* const even = product(false);
  return builder.CreateIntCast(builder.CreateShuffleVector(even, product(true), high_words),
                               lanes.vector_type(shift.getType()), shift.isArithmeticShift());
}

std::optional<Values> call_intrinsic(Lanes& lanes, IntrinsicInst& call) {
  const Intrinsic::ID id = call.getIntrinsicID();
  if (!isTriviallyVectorizable(id) && !isa<WithOverflowInst>(call))
    return std::nullopt;
  SmallVector<Value*> arguments;
  for (auto [index, argument] : enumerate(call.args())) {
    const bool stays_scalar = isVectorIntrinsicWithScalarOpAtArg(id, index, nullptr);
    if (argument->getType()->isVectorTy() || (stays_scalar && !lanes.shape(argument).is_uniform()))
      return std::nullopt;
    arguments.push_back(stays_scalar ? lanes.scalar(argument) : lanes.vector(argument));
  }
  IRBuilder<>& builder = lanes.builder();
  const auto types =
      map_to_vector(leaves_of(call.getType()), [&](Type* leaf) { return lanes.vector_type(leaf); });
  Type* const type = types.size() == 1 ? types[0] : StructType::get(call.getContext(), types);
  Instruction* const wide = builder.CreateIntrinsic(type, id, arguments);
  wide->copyIRFlags(&call);
  if (types.size() == 1)
    return Values{wide};
  return map_to_vector<1>(seq<unsigned>(types.size()),
                          [&](unsigned i) { return builder.CreateExtractValue(wide, i); });
}

/// The number of leaves before a member of a vector or an aggregate.
size_t first_leaf(Type* type, ArrayRef<unsigned> path) {
  if (path.empty())
    return 0;
  size_t count = 0;
  for (unsigned member = 0; member < path.front(); ++member)
    count += leaves_of(GetElementPtrInst::getTypeAtIndex(type, member)).size();
  return count +
         first_leaf(GetElementPtrInst::getTypeAtIndex(type, path.front()), path.drop_front());
}

std::optional<Values> move_member(Lanes& lanes, Instruction& instruction) {
  SmallVector<unsigned> path;
  Type* const whole = instruction.getOperand(0)->getType();
  if (const auto* extract = dyn_cast<ExtractValueInst>(&instruction)) {
    append_range(path, extract->indices());
  } else if (const auto* insert = dyn_cast<InsertValueInst>(&instruction)) {
    append_range(path, insert->indices());
  } else {
    const auto* index =
        dyn_cast<ConstantInt>(instruction.getOperand(instruction.getNumOperands() - 1));
    if (!index || index->getValue().uge(cast<FixedVectorType>(whole)->getNumElements()))
      return std::nullopt;
    path.push_back(index->getZExtValue());
  }
  Values leaves = lanes.vectors(instruction.getOperand(0));
  const size_t first = first_leaf(whole, path);
  if (isa<ExtractValueInst, ExtractElementInst>(instruction))
    return Values(ArrayRef(leaves).slice(first, leaves_of(instruction.getType()).size()));
  copy(lanes.vectors(instruction.getOperand(1)), leaves.begin() + first);
  return leaves;
}

std::optional<Values> widened(Lanes& lanes, Instruction& instruction) {
  IRBuilder<>& builder = lanes.builder();
  if (isa<ExtractElementInst, InsertElementInst, ExtractValueInst, InsertValueInst>(instruction))
    return move_member(lanes, instruction);
  if (isa<FreezeInst>(instruction))
    return map_to_vector<1>(lanes.vectors(instruction.getOperand(0)),
                            [&](Value* leaf) { return builder.CreateFreeze(leaf); });
  if (auto* choice = dyn_cast<SelectInst>(&instruction);
      choice && !choice->getCondition()->getType()->isVectorTy()) {
    Values leaves = lanes.vectors(choice->getTrueValue());
    for (auto [leaf, other] : zip_equal(leaves, lanes.vectors(choice->getFalseValue())))
      leaf = builder.CreateSelect(lanes.scalar_if_uniform(choice->getCondition()), leaf, other);
    return leaves;
  }
  if (auto* call = dyn_cast<IntrinsicInst>(&instruction))
    return call_intrinsic(lanes, *call);

  const auto is_vector = [](const Value* value) { return value->getType()->isVectorTy(); };
  if (!isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, GetElementPtrInst>(instruction) ||
      is_vector(&instruction) || any_of(instruction.operand_values(), is_vector))
    return std::nullopt;
  if (instruction.isIntDivRem())
    return Values{divide(lanes, instruction)};
  if (Value* high = multiply_high(lanes, instruction))
    return Values{high};
  const auto address = [&](unsigned index) {
    return lanes.as_numbers(lanes.vector(instruction.getOperand(index)));
  };
  if (isa<PtrToIntInst>(instruction))
    return Values{builder.CreateZExtOrTrunc(address(0), lanes.vector_type(instruction.getType()))};
  if (const auto* test = dyn_cast<ICmpInst>(&instruction);
      test && test->getOperand(0)->getType()->isPointerTy())
    return Values{builder.CreateICmp(test->getPredicate(), address(0), address(1))};
  Instruction* const copy = instruction.clone();
  copy->mutateType(lanes.vector_type(instruction.getType()));
  for (Use& operand : copy->operands())
    operand.set(isa<GetElementPtrInst>(copy) ? lanes.scalar_if_uniform(operand)
                                             : lanes.vector(operand));
  return Values{builder.Insert(copy, instruction.getName())};
}

} // namespace

bool widen_operation(Lanes& lanes, Instruction& instruction) {
  std::optional<Values> result = widened(lanes, instruction);
  if (result)
    lanes.define_vectors(&instruction, std::move(*result));
  return result.has_value();
}

} // namespace weft::compiler::cpu
