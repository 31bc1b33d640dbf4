#include "compiler/common/lowered_kernel.hpp"
#include "compiler/common/pipeline.hpp"
#include "compiler/cpu/ir/ir_tools.hpp"
#include "compiler/cpu/prepare/vector_passes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

class Narrower {
public:
  Narrower(GetElementPtrInst& step, bool small_object)
      : builder_(&step), pointer_(step.getPointerOperand()), small_object_(small_object),
        in_bounds_(step.isInBounds()) {}

  /// Adds `index` times `scale` bytes to the address, term by term.
  void add(Value* index, int64_t scale, unsigned depth = 0) {
    const APInt* number = nullptr;
    Value *inner = nullptr, *other = nullptr;
    const bool is_wide = index->getType()->isIntegerTy(64);
    // The constants taken out of an index must not add up to the room above small_id_limit.
    const auto is_modest = [&] {
      return depth < 7 && number->getSignificantBits() <= (std::abs(scale) > 1 ? 20U : 14U) &&
             std::abs(scale) < (1 << 20);
    };
    if (match(index, m_AddLike(m_Value(inner), m_APInt(number))) && is_modest()) {
      constant_ += number->getSExtValue() * scale;
      add(inner, scale, depth + 1);
    } else if (!is_wide &&
               match(index, m_c_Add(m_AddLike(m_Value(inner), m_APInt(number)), m_Value(other))) &&
               is_modest()) {
      constant_ += number->getSExtValue() * scale;
      add(builder_.CreateAdd(inner, other), scale, depth + 1);
    } else if (is_wide && depth < 4 && match(index, m_AddLike(m_Value(inner), m_Value(other)))) {
      // Either term alone may be far outside the object.
      in_bounds_ = false;
      add(inner, scale, depth + 1);
      add(other, scale, depth + 1);
    } else if (is_wide && match(index, m_Shl(m_Value(inner), m_APInt(number))) && number->ult(20) &&
               is_modest()) {
      add(inner, scale << number->getZExtValue(), depth + 1);
    } else if (is_wide && match(index, m_Mul(m_Value(inner), m_APInt(number))) && is_modest()) {
      add(inner, scale * number->getSExtValue(), depth + 1);
    } else if (is_wide && small_object_ && match(index, m_ZExtOrSExt(m_Value(inner))) &&
               inner->getType()->getIntegerBitWidth() < 32) {
      add_term(builder_.CreateIntCast(inner, builder_.getInt32Ty(), isa<SExtInst>(index)), scale);
    } else if (is_wide && small_object_ &&
               (match(index, m_SExtLike(m_Value(inner))) ||
                (in_bounds_ && match(index, m_ZExt(m_Value(inner))))) &&
               inner->getType()->isIntegerTy(32)) {
      add(inner, scale, depth + 1);
    } else {
      add_term(index, scale);
    }
  }

  Value* finish(int64_t constant) {
    constant += constant_;
    return constant ? builder_.CreatePtrAdd(pointer_, builder_.getInt64(constant)) : pointer_;
  }

private:
  void add_term(Value* index, int64_t scale) {
    if (scale < 0)
      index = builder_.CreateNeg(index);
    pointer_ =
        builder_.CreateGEP(ArrayType::get(builder_.getInt8Ty(), std::abs(scale)), pointer_, index);
  }

  IRBuilder<> builder_;
  Value* pointer_;
  bool small_object_;
  bool in_bounds_;
  int64_t constant_ = 0;
};

} // namespace

void narrow_indices(Function& region, bool small_buffers) {
  for (Instruction& instruction : make_early_inc_range(instructions(region))) {
    auto* const step = dyn_cast<GetElementPtrInst>(&instruction);
    SmallMapVector<Value*, APInt, 4> terms;
    APInt constant(64, 0);
    if (!step || step->getType()->isVectorTy() ||
        !step->collectOffset(region.getDataLayout(), 64, terms, constant) || terms.empty())
      continue;
    const unsigned space = step->getAddressSpace();
    Narrower narrower(*step, small_buffers || space == private_space || space == local_space ||
                                 isa<GlobalVariable>(getUnderlyingObject(step)));
    for (const auto& [index, scale] : terms)
      narrower.add(index, scale.getSExtValue());
    step->replaceAllUsesWith(narrower.finish(constant.getSExtValue()));
    step->eraseFromParent();
  }
  run_function_passes(region, "early-cse");
}

} // namespace weft::compiler::cpu
