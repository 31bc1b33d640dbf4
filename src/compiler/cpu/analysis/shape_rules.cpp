#include "compiler/cpu/analysis/shapes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

const Shape varying{.kind = Shape::varying};

class Rule {
public:
  Rule(const Instruction& instruction, const Shapes& shapes, unsigned width)
      : instruction_(instruction), shapes_(shapes), width_(width),
        bits_(instruction.getType()->isIntegerTy() ? instruction.getType()->getIntegerBitWidth()
                                                   : 64) {}

  Shape apply() const {
    const Special special = special_call(instruction_);
    if (special == Special::any || special == Special::ballot ||
        (special == Special::shuffle && shapes_[instruction_.getOperand(1)].is_uniform()))
      return {.kind = Shape::exact};
    if (differs_by_nature(instruction_) ||
        (special == Special::shuffle && !shapes_[instruction_.getOperand(0)].is_uniform()))
      return varying;
    if (special == Special::shuffle)
      return {.kind = Shape::exact};
    if (isa<PHINode>(instruction_))
      return merge(instruction_.operands());

    Shape::Kind kind = Shape::exact;
    bool has_offsets = false;
    for (const Value* value : instruction_.operand_values()) {
      kind = std::max(kind, shapes_[value].kind);
      has_offsets |= !shapes_[value].offsets.empty();
    }
    if (kind == Shape::exact && !has_offsets)
      return {.kind = Shape::exact};
    if (!instruction_.getType()->isIntOrPtrTy() || bits_ < 8 || bits_ > 64)
      return varying;
    if (const auto* choice = dyn_cast<SelectInst>(&instruction_))
      return select(*choice);
    if (kind == Shape::varying)
      return varying;
    Shape shape = special == Special::settled ? operand(0) : arithmetic();
    shape.kind = special == Special::settled ? Shape::exact : std::max(shape.kind, kind);
    return shape;
  }

private:
  /// With the low bits of a shared value filled in.
  Shape shape_of(const Value* value) const {
    Shape shape = shapes_[value];
    if (shape.is_uniform() && shape.kind == Shape::exact && value->getType()->isIntegerTy() &&
        value->getType()->getIntegerBitWidth() <= 64) {
      const KnownBits known =
          computeKnownBits(value, instruction_.getDataLayout(), nullptr, nullptr, nullptr, true, 3);
      shape.known_bits = std::min(16U, (known.Zero | known.One).countr_one());
      shape.residue = known.One.getZExtValue() & maskTrailingOnes<uint64_t>(shape.known_bits);
    }
    return shape;
  }

  Shape operand(unsigned index) const { return shape_of(instruction_.getOperand(index)); }

  /// The shape whose lane k holds `value(k)`, give or take a multiple of 2^known_bits for all.
  Shape tabulate(unsigned known_bits, function_ref<uint64_t(unsigned)> value) const {
    Shape shape{.kind = Shape::exact,
                .known_bits = static_cast<uint8_t>(std::min({known_bits, bits_, 16U}))};
    shape.residue = value(0) & maskTrailingOnes<uint64_t>(shape.known_bits);
    for (unsigned lane = 0; lane < width_; ++lane)
      shape.offsets.push_back(SignExtend64(value(lane) - value(0), bits_));
    if (all_equal(shape.offsets))
      return {.kind = Shape::exact};
    return shape;
  }

  static uint64_t low(const Shape& shape, unsigned lane) {
    return shape.residue + shape.offset(lane);
  }

  /// Whether all lanes agree above the known bits.
  bool is_aligned(const Shape& shape) const {
    return all_of(seq(width_),
                  [&](unsigned lane) { return low(shape, lane) >> shape.known_bits == 0; });
  }

  static Shape guess(Offsets offsets) {
    return {.kind = Shape::guessed, .offsets = std::move(offsets)};
  }

  uint64_t span(const Shape& shape) const {
    const auto [least, most] =
        std::ranges::minmax(shape.offsets.empty() ? Offsets{0} : shape.offsets);
    return static_cast<uint64_t>(most) - least;
  }

  Shape sum(const Shape& first, const Shape& second, uint64_t factor) const {
    return tabulate(std::min<unsigned>(first.known_bits,
                                       second.known_bits + std::min(16, llvm::countr_zero(factor))),
                    [&](unsigned lane) { return low(first, lane) + low(second, lane) * factor; });
  }

  Shape merge(User::const_op_range inputs) const {
    Shape shape;
    for (const Value* input : inputs)
      if (!isa<UndefValue>(input))
        shape = join(shape, shapes_[input]);
    return shape;
  }

  Shape select(const SelectInst& choice) const {
    Shape both = merge(drop_begin(choice.operands()));
    if (shapes_[choice.getCondition()].is_uniform())
      return both;
    // A test of regular values usually goes the same way in neighbouring lanes.
    const auto* test = dyn_cast<ICmpInst>(choice.getCondition());
    const Shape &first = shapes_[choice.getTrueValue()], &second = shapes_[choice.getFalseValue()];
    if (!test || shapes_[test->getOperand(0)].kind == Shape::varying ||
        shapes_[test->getOperand(1)].kind == Shape::varying)
      return varying;
    return either(first, second);
  }

  static Shape either(const Shape& first, const Shape& second) {
    if (first.kind == Shape::varying || second.kind == Shape::varying ||
        (!first.offsets.empty() && !second.offsets.empty() && first.offsets != second.offsets))
      return varying;
    return guess(first.offsets.empty() ? second.offsets : first.offsets);
  }

  Shape arithmetic() const {
    const auto* constant = instruction_.getNumOperands() == 2
                               ? dyn_cast<ConstantInt>(instruction_.getOperand(1))
                               : nullptr;
    const Shape zero{.kind = Shape::exact, .known_bits = 16};
    switch (instruction_.getOpcode()) {
    case Instruction::Add:
      return sum(operand(0), operand(1), 1);
    case Instruction::Sub:
      return sum(operand(0), operand(1), -1);
    case Instruction::Mul:
      return constant ? sum(zero, operand(0), constant->getZExtValue()) : guess_if_uniform();
    case Instruction::Shl:
      return constant && constant->getZExtValue() < bits_
                 ? sum(zero, operand(0), 1ULL << constant->getZExtValue())
                 : guess_if_uniform();
    case Instruction::Or:
      if (cast<PossiblyDisjointInst>(instruction_).isDisjoint())
        return sum(operand(0), operand(1), 1);
      [[fallthrough]];
    case Instruction::And:
    case Instruction::Xor:
    case Instruction::LShr:
    case Instruction::AShr:
      return constant ? bitwise(operand(0), constant->getZExtValue()) : split_by_shared_value();
    case Instruction::UDiv:
    case Instruction::SDiv:
    case Instruction::URem:
    case Instruction::SRem:
      return constant && constant->getValue().ult(2 * span(operand(0))) ? varying
                                                                        : split_by_shared_value();
    case Instruction::ZExt:
    case Instruction::SExt:
      return extension();
    case Instruction::PtrToInt:
    case Instruction::IntToPtr:
    case Instruction::AddrSpaceCast:
    case Instruction::Trunc:
    case Instruction::Freeze:
      return sum(zero, operand(0), 1);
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
    const bool shared = all_of(instruction_.operand_values(),
                               [&](const Value* value) { return shapes_[value].offsets.empty(); });
    return shared && !instruction_.mayReadFromMemory() ? guess({}) : varying;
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

  Shape bitwise(const Shape& value, uint64_t constant) const {
    const unsigned opcode = instruction_.getOpcode();
    if (instruction_.isShift()) {
      if (constant >= bits_)
        return varying;
      Shape shifted = tabulate(
          value.known_bits - std::min<uint64_t>(constant, value.known_bits),
          [&](unsigned lane) { return static_cast<int64_t>(low(value, lane)) >> constant; });
      if (is_aligned(value))
        return shifted;
      if (all_of(value.offsets, [&](int64_t offset) {
            return llvm::countr_zero<uint64_t>(offset) >= static_cast<int>(constant);
          }))
        return guess(shifted.offsets);
      return span(value) >> constant == 0 ? guess({}) : varying;
    }

    Shape result = tabulate(value.known_bits, [&](unsigned lane) {
      const uint64_t bits = low(value, lane);
      return opcode == Instruction::And  ? bits & constant
             : opcode == Instruction::Or ? bits | constant
                                         : bits ^ constant;
    });
    if (is_aligned(value) || (opcode == Instruction::And && constant >> value.known_bits == 0))
      return result;
    if (opcode == Instruction::Xor && constant == maskTrailingOnes<uint64_t>(bits_))
      return tabulate(value.known_bits, [&](unsigned lane) { return ~low(value, lane); });
    // If the lanes cross no boundary, the constant treats all their low bits alike or it does not.
    const uint64_t low_bits = maskTrailingOnes<uint64_t>(llvm::bit_width(span(value)));
    const uint64_t kept = (opcode == Instruction::And ? constant : ~constant) & low_bits;
    if (kept == low_bits)
      return guess(value.offsets);
    return kept == 0 && opcode != Instruction::Xor ? guess({}) : varying;
  }

  /// Exact unless the narrow value wraps between two lanes.
  Shape extension() const {
    const Value* const source = instruction_.getOperand(0);
    Shape shape = operand(0);
    if (is_aligned(shape) || shape.offsets.empty())
      return shape;
    const unsigned narrow_bits = source->getType()->getIntegerBitWidth();
    const ConstantRange range = range_of(source, 0).signExtend(65);
    const APInt margin(65, span(shape));
    const bool stays_clear = (range.getSignedMax() + margin).isSignedIntN(narrow_bits) &&
                             (range.getSignedMin() - margin).isSignedIntN(narrow_bits);
    // The first lane may be slightly negative if it is not running, so it is always sign-extended.
    const bool is_signed =
        isa<SExtInst>(instruction_) || instruction_.hasNonNeg() || range.isAllNonNegative();
    if (stays_clear && is_signed)
      return {.kind = Shape::exact, .offsets = shape.offsets};
    return span(shape) >> (narrow_bits - 1) == 0 ? guess(shape.offsets) : varying;
  }

  static ConstantRange range_of(const Value* value, unsigned depth) {
    ConstantRange known = computeConstantRange(value, true);
    const auto* operation = dyn_cast<BinaryOperator>(value);
    if (!operation || depth > 3)
      return known;
    return known.intersectWith(
        range_of(operation->getOperand(0), depth + 1)
            .binaryOp(operation->getOpcode(), range_of(operation->getOperand(1), depth + 1)));
  }

  Shape address() const {
    Shape shape = shapes_[instruction_.getOperand(0)];
    for (auto step = gep_type_begin(instruction_); step != gep_type_end(instruction_); ++step)
      if (step.isSequential())
        shape = sum(shape, shapes_[step.getOperand()],
                    step.getSequentialElementStride(instruction_.getDataLayout()));
    return {.kind = Shape::exact, .offsets = shape.offsets};
  }

  const Instruction& instruction_;
  const Shapes& shapes_;
  unsigned width_;
  unsigned bits_;
};

} // namespace

Shape derive_shape(const Instruction& instruction, const Shapes& shapes, unsigned width) {
  return Rule(instruction, shapes, width).apply();
}

} // namespace weft::compiler::cpu
