#include "compiler/cpu/widen/addresses.hpp"

#include "compiler/cpu/analysis/ranges.hpp"
#include "compiler/cpu/analysis/shape_rules.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>

#include <numeric>

namespace weft::compiler::cpu {

using namespace llvm;

Addresses::Addresses(Lanes& lanes, Value* pointer) : lanes_(lanes) {
  IRBuilder<>& builder = lanes.builder();
  Offsets regular(lanes.width());
  const SmallVector<Term> terms = split(pointer, regular);
  choose_unit(terms, regular);

  Type* const index_type = builder.getIntNTy(least_ >= INT32_MIN && most_ <= INT32_MAX ? 32 : 64);
  for (int64_t& offset : regular)
    offset /= unit_;
  indices_ = lanes.constants(index_type, regular);
  for (const auto& [index, scale] : terms) {
    Value* const steps = index->getType()->isPointerTy()
                             ? builder.CreatePtrToInt(lanes.vector(index), indices_->getType())
                             : builder.CreateSExtOrTrunc(lanes.vector(index), indices_->getType());
    indices_ = builder.CreateAdd(
        builder.CreateMul(steps,
                          lanes.constants(index_type, Offsets(lanes.width(), scale / unit_))),
        indices_);
  }
  if (lanes.verifies())
    lanes.claim(Claim::lane_addresses, lanes.are_equal(all(), lanes.vector(pointer)));
}

SmallVector<Addresses::Term> Addresses::split(Value* pointer, Offsets& regular) {
  IRBuilder<>& builder = lanes_.builder();
  const DataLayout& layout = builder.GetInsertBlock()->getDataLayout();
  Value* const whole = pointer;
  SmallMapVector<Value*, APInt, 4> indices;
  APInt constant(64, 0);
  while (!lanes_.shape(pointer).is_exact() && isa<GetElementPtrInst, AddrSpaceCastInst>(pointer)) {
    if (const auto* step = dyn_cast<GetElementPtrInst>(pointer))
      step->collectOffset(layout, 64, indices, constant);
    pointer = cast<Instruction>(pointer)->getOperand(0);
  }
  // Each lane has a pointer of its own, or one that is made from an integer: that is its index.
  if (!lanes_.shape(pointer).is_exact() || isa<ConstantPointerNull>(pointer)) {
    base_ = Constant::getNullValue(whole->getType());
    return {{whole, 1}};
  }

  const auto add_regular = [&](const Value* value, uint64_t scale) {
    for (auto [lane, offset] : enumerate(regular))
      offset = static_cast<int64_t>(offset + lanes_.shape(value).offset(lane) * scale);
  };
  base_ = builder.CreateAddrSpaceCast(lanes_.scalar(pointer), whole->getType());
  base_ = builder.CreatePtrAdd(base_, builder.getInt(constant));
  add_regular(pointer, 1);
  SmallVector<Term> terms;
  for (const auto& [index, scale] : indices) {
    if (!lanes_.shapes().as_index(index).is_exact()) {
      terms.push_back({index, scale.getSExtValue()});
      continue;
    }
    add_regular(index, scale.getZExtValue());
    Value* const steps = builder.CreateSExtOrTrunc(lanes_.scalar(index), builder.getInt64Ty());
    base_ = builder.CreatePtrAdd(base_, builder.CreateMul(steps, builder.getInt(scale)));
  }
  return terms;
}

/// The largest unit that divides every term, and the range of the indices in that unit.
void Addresses::choose_unit(ArrayRef<Term> terms, const Offsets& regular) {
  for (const Term& term : terms)
    unit_ = std::gcd(unit_, term.scale % unit_);
  for (const int64_t offset : regular)
    unit_ = std::gcd(unit_, offset % unit_);
  least_ = std::ranges::min(regular) / unit_;
  most_ = std::ranges::max(regular) / unit_;
  for (const auto& [index, scale] : terms) {
    const ValueRange range = index->getType()->isPointerTy() ? ValueRange{} : range_of(index);
    // A larger factor is as surely too large, and this one keeps the sums within 128 bits.
    const __int128 factor =
        std::clamp<int64_t>(scale / unit_, -(int64_t{1} << 32), int64_t{1} << 32);
    least_ += std::min(range.low * factor, range.high * factor);
    most_ += std::max(range.low * factor, range.high * factor);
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
  // The first lane may be idle and hold anything. A narrow index that is near the end of its type
  // could then match the others by wrapping, while its address is far from theirs.
  const __int128 margin = rules::span({.offsets = steps});
  if (least_ - margin < INT32_MIN || most_ + margin > INT32_MAX)
    indices_ = builder.CreateSExt(indices_, lanes_.vector_type(builder.getInt64Ty()));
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

} // namespace weft::compiler::cpu
