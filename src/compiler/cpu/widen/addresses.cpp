#include "compiler/cpu/widen/addresses.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>

#include <numeric>

namespace weft::compiler::cpu {

using namespace llvm;

namespace {

/// The value, in a register. What made it cannot be folded into its users.
Value* hidden_from_llvm(IRBuilder<>& builder, Value* value) {
  Type* const type = value->getType();
  CallInst* const copy = builder.CreateCall(
      InlineAsm::get(FunctionType::get(type, {type}, false), "", "=r,0", false), {value});
  copy->setDoesNotAccessMemory();
  copy->setDoesNotThrow();
  copy->addFnAttr(Attribute::WillReturn);
  return copy;
}

} // namespace

Addresses::Addresses(Lanes& lanes, Value* pointer) : lanes_(lanes) {
  IRBuilder<>& builder = lanes.builder();
  Type* const pointer_type = pointer->getType();
  const DataLayout& layout = builder.GetInsertBlock()->getDataLayout();
  SmallMapVector<Value*, APInt, 4> terms;
  APInt constant(64, 0);
  while (!lanes.shape(pointer).is_exact() && isa<GetElementPtrInst, AddrSpaceCastInst>(pointer)) {
    if (const auto* step = dyn_cast<GetElementPtrInst>(pointer))
      step->collectOffset(layout, 64, terms, constant);
    pointer = cast<Instruction>(pointer)->getOperand(0);
  }

  const bool has_base = lanes.shape(pointer).is_exact();
  base_ = has_base ? builder.CreateAddrSpaceCast(lanes.scalar(pointer), pointer_type)
                   : Constant::getNullValue(pointer_type);
  base_ = builder.CreatePtrAdd(base_, builder.getInt(constant));
  bool narrow = has_base;
  Offsets regular(lanes.width());
  const auto add_regular = [&](const Value* value, int64_t scale) {
    for (auto [lane, offset] : enumerate(regular))
      offset += lanes.shape(value).offset(lane) * scale;
  };
  if (has_base)
    add_regular(pointer, 1);
  else
    unit_ = 1;
  terms.remove_if([&](const auto& term) {
    const int64_t scale = term.second.getSExtValue();
    if (!lanes.shape(term.first).is_exact()) {
      unit_ = std::gcd(unit_, scale);
      narrow &= term.first->getType()->getIntegerBitWidth() <= 32 && isInt<32>(scale);
      return false;
    }
    add_regular(term.first, scale);
    Value* const index = builder.CreateSExtOrTrunc(lanes.scalar(term.first), builder.getInt64Ty());
    base_ = builder.CreatePtrAdd(base_, builder.CreateMul(index, builder.getInt64(scale)));
    return true;
  });
  for (const int64_t offset : regular) {
    unit_ = std::gcd(unit_, offset);
    narrow &= isInt<28>(offset);
  }

  Type* const index_type = builder.getIntNTy(narrow ? 32 : 64);
  for (int64_t& offset : regular)
    offset /= unit_;
  indices_ = lanes.constants(index_type, regular);
  if (!has_base)
    indices_ = builder.CreateAdd(builder.CreatePtrToInt(lanes.vector(pointer), indices_->getType()),
                                 indices_);
  for (const auto& [index, scale] : terms) {
    Value* const steps = builder.CreateSExtOrTrunc(lanes.vector(index), indices_->getType());
    indices_ = builder.CreateAdd(
        builder.CreateMul(steps,
                          ConstantInt::getSigned(steps->getType(), scale.getSExtValue() / unit_)),
        indices_);
  }
  // A null base would tell LLVM that the addresses point to nothing.
  if (!has_base) {
    indices_ = builder.CreateAdd(
        indices_,
        builder.CreateVectorSplat(lanes.width(), builder.CreatePtrToInt(base_, index_type)));
    base_ = Constant::getNullValue(pointer_type);
  }
}

Value* Addresses::at(Value* index) const {
  IRBuilder<>& builder = lanes_.builder();
  if (isa<ConstantPointerNull>(base_))
    return builder.CreateIntToPtr(index, index->getType()->getWithNewType(base_->getType()));
  return builder.CreateGEP(builder.getIntNTy(unit_ * 8), base_, index);
}

Value* Addresses::all() const {
  return at(indices_);
}

Value* Addresses::in_lane(Value* lane) const {
  return at(lanes_.builder().CreateExtractElement(indices_, lane));
}

/// Zen processors forward a store to a load that names the same registers, and do not notice that
/// a move from a vector has changed one of them. Each wrong guess costs some 30 cycles. So indices
/// leave the vector in pairs, and integer instructions take them apart.
Value* Addresses::for_update(Value* lane) const {
  IRBuilder<>& builder = lanes_.builder();
  const auto* const number = dyn_cast<ConstantInt>(lane);
  if (!number || indices_->getType()->getScalarSizeInBits() != 32 || lanes_.width() % 2 != 0)
    return hidden_from_llvm(builder, in_lane(lane));
  Value* const pairs =
      builder.CreateBitCast(builder.CreateFreeze(indices_),
                            FixedVectorType::get(builder.getInt64Ty(), lanes_.width() / 2));
  Value* const pair =
      hidden_from_llvm(builder, builder.CreateExtractElement(pairs, number->getZExtValue() / 2));
  return at(builder.CreateTrunc(builder.CreateLShr(pair, number->getZExtValue() % 2 * 32),
                                builder.getInt32Ty()));
}

Value* Addresses::follow(const Offsets& offsets) {
  IRBuilder<>& builder = lanes_.builder();
  Offsets steps = offsets;
  for (int64_t& step : steps)
    step /= unit_;
  // A lane that is not running may hold poison.
  if (lanes_.mask())
    indices_ = builder.CreateFreeze(indices_);
  Value* const first = builder.CreateShuffleVector(indices_, SmallVector<int>(lanes_.width(), 0));
  Value* strays = builder.CreateICmpNE(
      indices_,
      builder.CreateAdd(first, lanes_.constants(indices_->getType()->getScalarType(), steps)));
  if (Value* mask = lanes_.mask())
    strays = builder.CreateAnd(mask, strays);
  return builder.CreateIsNull(lanes_.to_bits(strays));
}

std::optional<uint64_t> buffer_of(Value* pointer) {
  auto* const load = dyn_cast<LoadInst>(getUnderlyingObject(pointer, 0));
  if (!load)
    return std::nullopt;
  APInt offset(64, 0);
  const Value* const block = load->getPointerOperand()->stripAndAccumulateConstantOffsets(
      load->getDataLayout(), offset, true);
  if (block != parameter(*load->getFunction(), Parameter::arguments))
    return std::nullopt;
  return offset.getZExtValue();
}

} // namespace weft::compiler::cpu
