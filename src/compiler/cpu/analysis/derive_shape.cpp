// Chooses the rule of shape_rules.hpp for an instruction.
#include "compiler/cpu/analysis/ranges.hpp"
#include "compiler/cpu/analysis/shape_rules.hpp"
#include "compiler/cpu/analysis/shapes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;
using namespace rules;

const Shape varying{.kind = Shape::varying};
const Shape uniform{.kind = Shape::exact};

unsigned bits_of(const Value* value) {
  return value->getType()->isIntegerTy() ? value->getType()->getIntegerBitWidth() : 64;
}

class Derivation {
public:
  Derivation(const Instruction& instruction, const Shapes& shapes, unsigned width)
      : instruction_(instruction), shapes_(shapes), domain_{width, bits_of(&instruction)} {}

  Shape apply() const {
    const Special special = special_call(instruction_);
    if (speaks_for_all(instruction_) || special == Special::ballot)
      return uniform;
    if (special == Special::shuffle)
      return shapes_[instruction_.getOperand(0)].is_uniform() ||
                     shapes_[instruction_.getOperand(1)].is_uniform()
                 ? uniform
                 : varying;
    if (differs_by_nature(instruction_))
      return varying;
    if (isa<PHINode>(instruction_))
      return merge(instruction_.operands());

    Shape::Kind kind = Shape::exact;
    bool has_offsets = false;
    for (const Value* value : instruction_.operand_values()) {
      kind = std::max(kind, shapes_[value].kind);
      has_offsets |= !shapes_[value].offsets.empty();
    }
    // The same operation on the same operands, at one moment.
    if (kind == Shape::exact && !has_offsets)
      return uniform;
    if (!instruction_.getType()->isIntOrPtrTy() || domain_.bits < 8 || domain_.bits > 64)
      return varying;
    if (const auto* choice = dyn_cast<SelectInst>(&instruction_))
      return select(*choice);
    if (kind == Shape::varying)
      return varying;
    // The region has tested the offsets, and declined if they do not hold.
    if (special == Special::settled)
      return {.kind = Shape::exact, .offsets = operand(0).offsets};
    Shape shape = special == Special::bounded ? shapes_[instruction_.getOperand(0)] : arithmetic();
    shape.kind = std::max(shape.kind, kind);
    return shape.kind == Shape::varying ? varying : shape;
  }

private:
  /// With the low bits of a shared value filled in.
  Shape operand(unsigned index) const {
    constexpr unsigned depth_to_start_at = MaxAnalysisRecursionDepth / 2;
    const Value* const value = instruction_.getOperand(index);
    const Shape& shape = shapes_[value];
    if (shape.kind != Shape::exact || !shape.offsets.empty() || !value->getType()->isIntegerTy() ||
        bits_of(value) > 64)
      return shape;
    const KnownBits known = computeKnownBits(value, instruction_.getDataLayout(), nullptr, nullptr,
                                             nullptr, true, depth_to_start_at);
    return shared(bits_of(value), (known.Zero | known.One).countr_one(), known.One.getZExtValue());
  }

  /// In a linearised region, all lanes reach a phi by one edge. Any shape will do for `undef`.
  Shape merge(User::const_op_range inputs) const {
    Shape shape;
    for (const Value* input : inputs)
      if (!isa<UndefValue>(input))
        shape = join(shape, shapes_[input]);
    return shape;
  }

  /// A test of regular values usually goes the same way in neighbouring lanes.
  bool is_regular_test(const Value* condition, unsigned depth = 0) const {
    using namespace PatternMatch;
    constexpr unsigned deepest = 4;
    const Value *first = nullptr, *second = nullptr;
    if (match(condition, m_ICmp(m_Value(first), m_Value(second))))
      return shapes_[first].kind != Shape::varying && shapes_[second].kind != Shape::varying;
    if (shapes_[condition].is_uniform() || depth == deepest)
      return shapes_[condition].is_uniform();
    if (match(condition, m_Not(m_Value(first))))
      return is_regular_test(first, depth + 1);
    return match(condition, m_LogicalOp(m_Value(first), m_Value(second))) &&
           is_regular_test(first, depth + 1) && is_regular_test(second, depth + 1);
  }

  Shape select(const SelectInst& choice) const {
    if (shapes_[choice.getCondition()].is_uniform())
      return merge(drop_begin(choice.operands()));
    if (!is_regular_test(choice.getCondition()))
      return varying;
    return either(shapes_[choice.getTrueValue()], shapes_[choice.getFalseValue()]);
  }

  Shape arithmetic() const {
    const auto* constant = isa<BinaryOperator>(instruction_)
                               ? dyn_cast<ConstantInt>(instruction_.getOperand(1))
                               : nullptr;
    const uint64_t number = constant ? constant->getZExtValue() : 0;
    const auto with_constant = [&](Bitwise operation) {
      return constant ? bitwise(domain_, operation, operand(0), number) : split_by_shared_value();
    };
    switch (instruction_.getOpcode()) {
    case Instruction::Add:
      return sum(domain_, operand(0), operand(1), 1);
    case Instruction::Sub:
      return sum(domain_, operand(0), operand(1), -1);
    case Instruction::Mul:
      return constant ? multiple(domain_, operand(0), number) : guess_if_uniform();
    case Instruction::Shl:
      return constant && number < domain_.bits ? multiple(domain_, operand(0), 1ULL << number)
                                               : guess_if_uniform();
    case Instruction::Or:
      // It is a sum in every lane in which it is not poison, so its base is made by adding.
      return cast<PossiblyDisjointInst>(instruction_).isDisjoint()
                 ? sum(domain_, operand(0), operand(1), 1)
                 : with_constant(Bitwise::disjunction);
    case Instruction::And:
      return with_constant(Bitwise::conjunction);
    case Instruction::Xor:
      return with_constant(Bitwise::exclusion);
    case Instruction::LShr:
    case Instruction::AShr:
      if (!constant)
        return split_by_shared_value();
      return number < domain_.bits ? shift_right(domain_, operand(0), number) : varying;
    case Instruction::UDiv:
    case Instruction::SDiv:
    case Instruction::URem:
    case Instruction::SRem:
      return constant && number / 2 < span(operand(0)) ? varying : split_by_shared_value();
    case Instruction::ZExt:
    case Instruction::SExt:
      return extension({domain_.lanes, bits_of(instruction_.getOperand(0))},
                       isa<SExtInst>(instruction_) ? Sign::kept : Sign::none, operand(0),
                       range_of_extended(instruction_));
    case Instruction::IntToPtr:
      if (bits_of(instruction_.getOperand(0)) < 64)
        return varying;
      [[fallthrough]];
    case Instruction::PtrToInt:
    case Instruction::AddrSpaceCast:
    case Instruction::Trunc:
    case Instruction::Freeze:
      return multiple(domain_, operand(0), 1);
    case Instruction::GetElementPtr:
      return address();
    default:
      if (isa<SaturatingInst>(instruction_) && operand(1).offsets.empty())
        return guess(operand(0).offsets);
      return isa<MinMaxIntrinsic>(instruction_) ? either(operand(0), operand(1))
                                                : guess_if_uniform();
    }
  }

  /// What is computed from values that are probably shared is probably shared.
  Shape guess_if_uniform() const {
    const bool is_shared = all_of(instruction_.operand_values(), [&](const Value* value) {
      return shapes_[value].offsets.empty();
    });
    return is_shared && !instruction_.mayReadFromMemory() ? guess({}) : varying;
  }

  /// An id cut into a row and a column: lanes are usually in the same row.
  Shape split_by_shared_value() const {
    Shape id = operand(0), other = operand(1);
    if (instruction_.isCommutative() && id.offsets.empty())
      std::swap(id, other);
    if (!other.offsets.empty())
      return varying;
    const bool is_row = instruction_.isShift() || instruction_.getOpcode() == Instruction::UDiv ||
                        instruction_.getOpcode() == Instruction::SDiv;
    return guess(is_row ? Offsets{} : id.offsets);
  }

  /// A sum in 64 bits, of indices that are first sign-extended.
  Shape address() const {
    Shape shape = shapes_[instruction_.getOperand(0)];
    Shape::Kind kind = Shape::exact;
    for (auto step = gep_type_begin(instruction_); step != gep_type_end(instruction_); ++step) {
      if (!step.isSequential())
        continue;
      const Shape index = shapes_.as_index(step.getOperand());
      kind = std::max(kind, index.kind);
      shape =
          sum(domain_, shape, index, step.getSequentialElementStride(instruction_.getDataLayout()));
    }
    return {.kind = kind, .offsets = shape.offsets};
  }

  const Instruction& instruction_;
  const Shapes& shapes_;
  Domain domain_;
};

} // namespace

Shape Shapes::as_index(const Value* index) const {
  const Shape& shape = (*this)[index];
  if (shape.kind == Shape::varying || shape.offsets.empty() || bits_of(index) >= 64)
    return shape;
  Shape wide = extension({static_cast<unsigned>(shape.offsets.size()), bits_of(index)}, Sign::kept,
                         shape, range_of(index));
  wide.kind = std::max(wide.kind, shape.kind);
  return wide;
}

Shape derive_shape(const Instruction& instruction, const Shapes& shapes, unsigned width) {
  return Derivation(instruction, shapes, width).apply();
}

} // namespace weft::compiler::cpu
