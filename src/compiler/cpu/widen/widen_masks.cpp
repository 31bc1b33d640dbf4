#include "compiler/common/pipeline.hpp"
#include "compiler/cpu/ir/ir_tools.hpp"
#include "compiler/cpu/widen/widen.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/VectorUtils.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

bool is_mask(const Value* value) {
  return value->getType()->isVectorTy() && value->getType()->isIntOrIntVectorTy(1);
}

class MaskWidener {
public:
  MaskWidener(Function& function, unsigned register_bytes)
      : builder_(function.getContext()), register_bytes_(register_bytes) {
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function))
      for (Instruction& instruction : *block)
        if (is_mask(&instruction))
          masks_.push_back(&instruction);
    builder_.SetInsertPointPastAllocas(&function);
    for (Argument& parameter : function.args())
      if (is_mask(&parameter))
        wide_[&parameter] = builder_.CreateSExt(&parameter, wide_type(&parameter));
  }

  void run() {
    SmallPtrSet<const User*, 32> rebuilt;
    SmallVector<Use*> uses;
    for (Instruction* mask : masks_)
      for (Use& use : mask->uses())
        uses.push_back(&use);
    for (Instruction* mask : masks_) {
      builder_.SetInsertPoint(isa<PHINode>(mask) ? mask : mask->getNextNode());
      Value* const logic = rebuild(*mask);
      wide_[mask] = logic ? logic : builder_.CreateSExt(mask, wide_type(mask));
      if (logic)
        rebuilt.insert(mask);
    }
    for (Instruction* mask : masks_)
      if (const auto* phi = dyn_cast<PHINode>(mask))
        for (auto [input, block] : zip_equal(phi->incoming_values(), phi->blocks()))
          cast<PHINode>(wide_[phi])->addIncoming(wide(input), block);

    for (Use* use : uses) {
      auto* const user = cast<Instruction>(use->getUser());
      auto* const mask = cast<Instruction>(use->get());
      if (!rebuilt.contains(user) &&
          (rebuilt.contains(mask) || mask->getParent() != user->getParent())) {
        builder_.SetInsertPoint(user);
        use->set(builder_.CreateIsNeg(wide_[mask]));
      }
    }
  }

private:
  Type* wide_type(const Value* mask) const {
    const unsigned lanes = cast<FixedVectorType>(mask->getType())->getNumElements();
    return mask->getType()->getWithNewBitWidth(
        bit_floor(std::clamp(register_bytes_ * 8 / lanes, 8U, 64U)));
  }

  Value* wide(Value* mask) {
    return isa<Constant>(mask) ? builder_.CreateSExt(mask, wide_type(mask)) : wide_.lookup(mask);
  }

  /// Once for all comparisons, each of which would have its result extended.
  Value* extended(Value* narrow, bool is_signed) {
    const IRBuilderBase::InsertPointGuard guard(builder_);
    if (auto* definition = dyn_cast<Instruction>(narrow))
      builder_.SetInsertPoint(*definition->getInsertionPointAfterDef());
    else
      builder_.SetInsertPointPastAllocas(builder_.GetInsertBlock()->getParent());
    Value*& known = extended_[is_signed][narrow];
    Type* const type = narrow->getType()->getWithNewBitWidth(32);
    return known = known ? known : builder_.CreateIntCast(narrow, type, is_signed);
  }

  /// Null unless the mask is made of other masks, or of integers that are narrower than it.
  Value* rebuild(Instruction& mask) {
    if (isa<PHINode>(mask))
      return builder_.CreatePHI(wide_type(&mask), 2);
    if (isa<FreezeInst>(mask))
      return wide(mask.getOperand(0));
    if (mask.isBitwiseLogicOp())
      return builder_.CreateBinOp(cast<BinaryOperator>(mask).getOpcode(), wide(mask.getOperand(0)),
                                  wide(mask.getOperand(1)));
    if (Value* bit = isa<ShuffleVectorInst>(mask) ? getSplatValue(&mask) : nullptr)
      return builder_.CreateVectorSplat(
          cast<VectorType>(mask.getType())->getElementCount(),
          builder_.CreateSExt(bit, wide_type(&mask)->getScalarType()));
    if (auto* test = dyn_cast<ICmpInst>(&mask);
        test && test->getOperand(0)->getType()->isIntOrIntVectorTy() &&
        test->getOperand(0)->getType()->getScalarSizeInBits() < 32 &&
        wide_type(test)->getScalarSizeInBits() == 32)
      return builder_.CreateSExt(
          builder_.CreateICmp(test->getPredicate(), extended(test->getOperand(0), test->isSigned()),
                              extended(test->getOperand(1), test->isSigned())),
          wide_type(test));
    if (!isa<SelectInst>(mask))
      return nullptr;
    // Only the code generator follows, and its instructions know no poison.
    Value *condition = mask.getOperand(0), *chosen = wide(mask.getOperand(1)),
          *other = wide(mask.getOperand(2));
    if (!is_mask(condition))
      return builder_.CreateSelect(condition, chosen, other);
    return builder_.CreateOr(builder_.CreateAnd(wide(condition), chosen),
                             builder_.CreateAnd(builder_.CreateNot(wide(condition)), other));
  }

  IRBuilder<> builder_;
  unsigned register_bytes_;
  SmallVector<Instruction*> masks_;
  DenseMap<const Value*, Value*> wide_;
  std::array<DenseMap<const Value*, Value*>, 2> extended_; ///< With zeros, and with the sign
};

} // namespace

void widen_masks(Function& function, const CpuProfile& profile) {
  if (profile.native_masks)
    return;
  widen_blends(function, profile);
  MaskWidener(function, profile.register_bytes).run();
  run_function_passes(function, "adce");
}

} // namespace weft::compiler::cpu
