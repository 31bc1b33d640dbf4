#include "compiler/cpu/widen/lanes.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

/// The causes of a condition, of which any one is enough.
class Causes {
public:
  Causes(Lanes& lanes, const BasicBlock& block)
      : lanes_(lanes), builder_(lanes.builder()), block_(block) {}

  void add(Value* condition, bool value) {
    Value *first = nullptr, *second = nullptr;
    if (match(condition, m_Freeze(m_Value(first))))
      return add(first, value);
    if (match(condition, m_Not(m_Value(first))))
      return add(first, !value);
    if (++splits_ < most_splits &&
        (value ? match(condition, m_LogicalOr(m_Value(first), m_Value(second)))
               : match(condition, m_LogicalAnd(m_Value(first), m_Value(second))))) {
      add(first, value);
      return add(second, value);
    }
    if (add_comparison(dyn_cast<ICmpInst>(condition), value))
      return;
    for (const Part& part : lanes_.parts(condition)) {
      lanes_.select(block_, part);
      Value* const test = lanes_.scalar_if_uniform(condition);
      include(value ? test : builder_.CreateNot(test));
    }
  }

  Value* any() {
    for (const auto& [comparison, span] : spans_)
      for (const Part& part : lanes_.parts(span.model)) {
        lanes_.select(block_, part);
        include(compare_ends(comparison, span));
      }
    if (in_lanes_)
      include(builder_.CreateIsNotNull(lanes_.to_bits(in_lanes_)));
    return shared_;
  }

private:
  static constexpr unsigned most_splits = 256;
  static constexpr unsigned most_offset_bits = 24;

  /// A value with an exact shape, a predicate, and a bound that the lanes share.
  using Comparison = std::tuple<Value*, unsigned, Value*>;
  /// What is added to the value's base, in all the lanes of all the tests that differ only in that.
  struct Span {
    int64_t least = INT64_MAX;
    int64_t most = INT64_MIN;
    const Value* model = nullptr; ///< Of those tests, which all have the same parts
  };

  void include(Value* test) {
    Value*& so_far = test->getType()->isVectorTy() ? in_lanes_ : shared_;
    test = builder_.CreateFreeze(test);
    so_far = so_far ? builder_.CreateOr(so_far, test) : test;
  }

  bool add_comparison(const ICmpInst* test, bool value) {
    if (!test || !test->getOperand(0)->getType()->isIntegerTy() ||
        test->getOperand(0)->getType()->getIntegerBitWidth() < 32)
      return false;
    CmpInst::Predicate predicate = value ? test->getPredicate() : test->getInversePredicate();
    Value *moving = test->getOperand(0), *bound = test->getOperand(1);
    if (lanes_.shape(moving).is_uniform()) {
      std::swap(moving, bound);
      predicate = CmpInst::getSwappedPredicate(predicate);
    }
    Value* inner = nullptr;
    const APInt* number = nullptr;
    int64_t added = 0;
    if (predicate != CmpInst::ICMP_EQ && match(moving, m_Add(m_Value(inner), m_APInt(number))) &&
        number->isSignedIntN(most_offset_bits))
      std::tie(moving, added) = std::pair(inner, number->getSExtValue());
    const Shape& shape = lanes_.shape(moving);
    if (!shape.is_exact() || shape.is_uniform() || !lanes_.shape(bound).is_uniform() ||
        predicate == CmpInst::ICMP_NE ||
        !all_of(shape.offsets, [](int64_t offset) { return isInt<most_offset_bits>(offset); }))
      return false;
    Span& span = spans_[{moving, predicate, bound}];
    span = {std::min(span.least, std::ranges::min(shape.offsets) + added),
            std::max(span.most, std::ranges::max(shape.offsets) + added), test};
    return true;
  }

  Value* compare_ends(const Comparison& comparison, const Span& span) {
    const auto predicate = static_cast<CmpInst::Predicate>(std::get<1>(comparison));
    Value *base = lanes_.scalar(std::get<0>(comparison)),
          *bound = lanes_.scalar(std::get<2>(comparison));
    const auto number = [&](int64_t each) { return ConstantInt::getSigned(base->getType(), each); };
    Value *low = builder_.CreateAdd(base, number(span.least)),
          *high = builder_.CreateAdd(base, number(span.most));
    if (predicate == CmpInst::ICMP_EQ)
      return builder_.CreateICmpULE(builder_.CreateSub(bound, low), number(span.most - span.least));
    const bool looks_up = ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate);
    Value* const wraps = builder_.CreateICmp(
        CmpInst::isSigned(predicate) ? CmpInst::ICMP_SGT : CmpInst::ICMP_UGT, low, high);
    return builder_.CreateOr(builder_.CreateICmp(predicate, looks_up ? high : low, bound), wraps);
  }

  Lanes& lanes_;
  IRBuilder<>& builder_;
  const BasicBlock& block_;
  unsigned splits_ = 0;
  MapVector<Comparison, Span> spans_;
  Value* shared_ = nullptr;
  Value* in_lanes_ = nullptr;
};

} // namespace

Value* perhaps_in_any_lane(Lanes& lanes, const BasicBlock& block, Value* condition) {
  Causes causes(lanes, block);
  causes.add(condition, true);
  return causes.any();
}

} // namespace weft::compiler::cpu
