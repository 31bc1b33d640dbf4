#include "compiler/common/pipeline.hpp"
#include "compiler/ptx/passes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::compiler::ptx {

using namespace llvm;
using namespace PatternMatch;

namespace {

struct Distance {
  Value *first = nullptr, *second = nullptr;
  bool is_signed = true;
};

bool is_or_extends(Value* wide, Value* narrow, bool is_signed) {
  return wide == narrow || (is_signed ? match(wide, m_SExt(m_Specific(narrow)))
                                      : match(wide, m_ZExt(m_Specific(narrow))));
}

std::optional<Distance> as_distance(Instruction& value) {
  Value *a = nullptr, *b = nullptr;
  const auto is_small = [&](Value* term) {
    return ComputeNumSignBits(term, value.getDataLayout()) > 1;
  };
  if (match(&value, m_Intrinsic<Intrinsic::abs>(m_Sub(m_Value(a), m_Value(b)))) && is_small(a) &&
      is_small(b))
    return Distance{a, b, true};
  if (match(&value, m_Sub(m_UMax(m_Value(a), m_Value(b)), m_c_UMin(m_Deferred(a), m_Deferred(b)))))
    return Distance{a, b, false};
  if (match(&value, m_Sub(m_SMax(m_Value(a), m_Value(b)), m_c_SMin(m_Deferred(a), m_Deferred(b)))))
    return Distance{a, b, true};

  CmpPredicate order;
  Value *larger = nullptr, *smaller = nullptr;
  if (!match(&value,
             m_Select(m_ICmp(order, m_Value(larger), m_Value(smaller)),
                      m_Sub(m_Value(a), m_Value(b)), m_Sub(m_Deferred(b), m_Deferred(a)))) ||
      ICmpInst::isEquality(order))
    return std::nullopt;
  if (ICmpInst::isLT(order) || ICmpInst::isLE(order))
    std::swap(larger, smaller);
  const bool is_signed = ICmpInst::isSigned(order);
  return is_or_extends(a, larger, is_signed) && is_or_extends(b, smaller, is_signed)
             ? std::optional(Distance{larger, smaller, is_signed})
             : std::nullopt;
}

void replace(Instruction& value, const Distance& distance) {
  IRBuilder<> builder(&value);
  const auto word = [&](Value* term) {
    return builder.CreateIntCast(term, builder.getInt32Ty(), distance.is_signed);
  };
  Value* const wide =
      builder.CreateIntrinsic(distance.is_signed ? Intrinsic::nvvm_sad_i : Intrinsic::nvvm_sad_ui,
                              {word(distance.first), word(distance.second), builder.getInt32(0)});
  // A distance fits its terms' width, so it needs no mask.
  for (User* user : value.users())
    if (isa<ZExtInst>(user))
      user->replaceAllUsesWith(builder.CreateZExtOrTrunc(wide, user->getType()));
  value.replaceAllUsesWith(builder.CreateTrunc(wide, value.getType()));
}

/// The instruction has a term to add, which is zero so far.
void absorb(Instruction& sum) {
  Value *term = nullptr, *rest = nullptr;
  const auto distance =
      m_CombineOr(m_Intrinsic<Intrinsic::nvvm_sad_i>(m_Value(), m_Value(), m_Zero()),
                  m_Intrinsic<Intrinsic::nvvm_sad_ui>(m_Value(), m_Value(), m_Zero()));
  if (!match(&sum, m_c_Add(m_CombineAnd(m_OneUse(distance), m_Value(term)), m_Value(rest))))
    return;
  auto* const call = cast<CallInst>(term);
  if (call->getParent() != sum.getParent())
    return;
  call->moveBefore(sum.getIterator());
  call->setArgOperand(2, rest);
  sum.replaceAllUsesWith(call);
  sum.eraseFromParent();
}

} // namespace

void sum_distances(Function& function) {
  bool has_any = false;
  for (Instruction& value : instructions(function))
    if (value.getType()->isIntegerTy() && value.getType()->getIntegerBitWidth() <= 32)
      if (const std::optional<Distance> distance = as_distance(value)) {
        replace(value, *distance);
        has_any = true;
      }
  if (!has_any)
    return;
  run_function_passes(function, "adce", nullptr);
  for (Instruction& sum : make_early_inc_range(instructions(function)))
    absorb(sum);
}

} // namespace weft::compiler::ptx
