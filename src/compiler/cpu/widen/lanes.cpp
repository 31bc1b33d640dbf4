#include "compiler/cpu/widen/lanes.hpp"

#include "compiler/common/claims.hpp"

#include <llvm/ADT/SmallVectorExtras.h>

namespace weft::compiler::cpu {

using namespace llvm;

namespace {

SmallVector<Type*> members_of(Type* type) {
  if (auto* structure = dyn_cast<StructType>(type))
    return SmallVector<Type*>(structure->elements());
  if (type->isArrayTy())
    return SmallVector<Type*>(type->getArrayNumElements(), type->getArrayElementType());
  return SmallVector<Type*>(cast<FixedVectorType>(type)->getNumElements(), type->getScalarType());
}

bool is_leaf(const Type* type) {
  return !type->isVectorTy() && !type->isAggregateType();
}

} // namespace

SmallVector<Type*, 1> leaves_of(Type* type) {
  SmallVector<Type*, 1> leaves;
  if (!is_leaf(type))
    for (Type* member : members_of(type))
      append_range(leaves, leaves_of(member));
  else if (!type->isVoidTy())
    leaves.push_back(type);
  return leaves;
}

Values take_apart(IRBuilderBase& builder, Value* value) {
  Type* const type = value->getType();
  if (is_leaf(type))
    return type->isVoidTy() ? Values{} : Values{value};
  Values leaves;
  for (const unsigned i : seq<unsigned>(members_of(type).size()))
    append_range(leaves,
                 take_apart(builder, type->isVectorTy() ? builder.CreateExtractElement(value, i)
                                                        : builder.CreateExtractValue(value, i)));
  return leaves;
}

Value* put_together(IRBuilderBase& builder, Type* type, ArrayRef<Value*> leaves) {
  if (is_leaf(type))
    return leaves.front();
  Value* whole = PoisonValue::get(type);
  for (auto [i, member_type] : enumerate(members_of(type))) {
    Value* const member = put_together(builder, member_type, leaves);
    leaves = leaves.drop_front(leaves_of(member_type).size());
    whole = type->isVectorTy() ? builder.CreateInsertElement(whole, member, i)
                               : builder.CreateInsertValue(whole, member, i);
  }
  return whole;
}

Lanes::Lanes(Function& region, const WidenOptions& options)
    : options_(options), shapes_(region, options.layout.width), builder_(region.getContext()),
      prefetcher_(region, builder_, options.profile.prefetch_bytes),
      verifies_(makes_claims(region)) {
  for (const unsigned axis : {0, 1})
    if (options.layout.parts[axis] > 1)
      per_part_[axis] = find_per_part_values(region, shapes_, axis);
}

SmallVector<Part, 8> Lanes::parts(const Value* value) const {
  const auto along = [&](unsigned axis) {
    return seq(changes(value, axis) ? options_.layout.parts[axis] : 1);
  };
  SmallVector<Part, 8> all;
  for (const unsigned y : along(1))
    for (const unsigned x : along(0))
      all.push_back({x, y});
  return all;
}

void Lanes::select(const BasicBlock& block, Part part) {
  mask_ = mask_of(block);
  part_ = part;
}

void Lanes::define_scalar(const Value* value, Value* scalar) {
  scalars_[key(value)] = scalar;
}

void Lanes::define_vectors(const Value* value, Values vectors) {
  vectors_[key(value)] = std::move(vectors);
}

Value* Lanes::scalar(Value* value) const {
  return isa<Instruction, Argument>(value) ? scalars_.lookup(key(value)) : value;
}

Values Lanes::vectors(Value* value) {
  if (const auto known = vectors_.find(key(value)); known != vectors_.end())
    return known->second;
  return vectors_[key(value)] = spread(scalar(value), shape(value).offsets);
}

Values Lanes::spread(Value* first, const Offsets& offsets) {
  // Beside the scalar, so that the vectors serve every later use.
  const IRBuilderBase::InsertPointGuard guard(builder_);
  BasicBlock& entry = builder_.GetInsertBlock()->getParent()->front();
  auto* const definition = dyn_cast<Instruction>(first);
  if (!definition)
    builder_.SetInsertPoint(&entry, entry.begin());
  else if (isa<PHINode>(definition))
    builder_.SetInsertPoint(definition->getParent(), definition->getParent()->getFirstNonPHIIt());
  else
    builder_.SetInsertPoint(definition->getParent(), std::next(definition->getIterator()));

  if (first->getType()->isPointerTy() && !offsets.empty())
    return {builder_.CreatePtrAdd(first, constants(builder_.getInt64Ty(), offsets))};
  Values vectors = take_apart(builder_, first);
  for (Value*& vector : vectors)
    vector = builder_.CreateVectorSplat(width(), vector);
  if (!offsets.empty())
    vectors[0] = builder_.CreateAdd(vectors[0], constants(first->getType(), offsets));
  return vectors;
}

Constant* Lanes::constants(Type* leaf, const Offsets& offsets) const {
  SmallVector<Constant*> elements(width(), Constant::getNullValue(leaf));
  for (auto [element, offset] : zip(elements, offsets))
    element = ConstantInt::get(leaf, APInt(64, offset).trunc(leaf->getIntegerBitWidth()));
  return ConstantVector::get(elements);
}

Value* Lanes::in_lane(Value* value, Value* lane) {
  if (shape(value).is_uniform())
    return scalar(value);
  Values leaves = vectors(value);
  for (Value*& leaf : leaves)
    leaf = builder_.CreateExtractElement(leaf, lane);
  return put_together(builder_, value->getType(), leaves);
}

Value* Lanes::part_is_running(const Value* user) {
  const auto tells_apart = [&](unsigned axis) {
    return mask_ && changes(mask_, axis) && changes(user, axis);
  };
  if (!tells_apart(0) && !tells_apart(1))
    return nullptr;
  const Part own = part_;
  Value* running = nullptr;
  for (const Part& part : parts(mask_)) {
    if ((tells_apart(0) && part[0] != own[0]) || (tells_apart(1) && part[1] != own[1]))
      continue;
    part_ = part;
    running = running ? builder_.CreateOr(running, mask()) : mask();
  }
  part_ = own;
  return builder_.CreateIsNotNull(to_bits(running));
}

Value* Lanes::all_of(Value* mask) {
  return builder_.CreateICmpEQ(to_bits(mask),
                               Constant::getAllOnesValue(builder_.getIntNTy(width())));
}

/// LLVM 22's InstCombine makes invalid code of two vectors of addresses that have a scalar base in
/// common. The fence hides where the numbers come from.
Value* Lanes::as_numbers(Value* pointers) {
  return behind_fence(builder_,
                      builder_.CreatePtrToInt(pointers, vector_type(builder_.getInt64Ty())));
}

Value* Lanes::are_equal(Value* first, Value* second) {
  return first->getType()->isPtrOrPtrVectorTy()
             ? builder_.CreateICmpEQ(as_numbers(first), as_numbers(second))
             : builder_.CreateICmpEQ(first, second);
}

Value* Lanes::holds_if_running(Value* holds) {
  if (mask_)
    holds = builder_.CreateSelect(mask(), holds, Constant::getAllOnesValue(holds->getType()));
  return all_of(holds);
}

void Lanes::claim(Claim what, Value* holds) {
  compiler::claim(builder_, what, holds_if_running(holds));
}

Values Lanes::for_each_lane(Type* type, const std::function<Value*(Value*)>& body, bool unrolled) {
  Values results = map_to_vector<1>(leaves_of(type), [&](Type* leaf) -> Value* {
    return Constant::getNullValue(vector_type(leaf));
  });
  const auto run_lane = [&](Values vectors, Value* lane) {
    Value* const result = body(lane);
    if (!vectors.empty())
      for (auto [vector, leaf] : zip_equal(vectors, take_apart(builder_, result)))
        vector = builder_.CreateInsertElement(vector, leaf, lane);
    return vectors;
  };
  const auto run_all = [&] {
    Values vectors = results;
    for (unsigned lane = 0; lane < width(); ++lane)
      vectors = run_lane(vectors, builder_.getInt32(lane));
    return vectors;
  };
  if (unrolled && !mask_)
    return run_all();

  Value* const running = mask_ ? builder_.CreateZExt(to_bits(mask()), builder_.getInt32Ty())
                               : builder_.getInt32(maskTrailingOnes<uint32_t>(width()));
  const auto run_some = [&] {
    BasicBlock* const before = builder_.GetInsertBlock();
    BasicBlock* const header = BasicBlock::Create(builder_.getContext(), "lane",
                                                  before->getParent(), before->getNextNode());
    builder_.CreateBr(header);
    builder_.SetInsertPoint(header);
    const auto carry = [&](Value* initial) -> Value* {
      PHINode* const phi = builder_.CreatePHI(initial->getType(), 2);
      phi->addIncoming(initial, before);
      return phi;
    };
    Value* const left = carry(running);
    const Values earlier = map_to_vector<1>(results, carry);
    Values vectors = run_lane(
        earlier, builder_.CreateBinaryIntrinsic(Intrinsic::cttz, left, builder_.getTrue()));
    Value* const rest = builder_.CreateAnd(left, builder_.CreateSub(left, builder_.getInt32(1)));
    BasicBlock* const latch = builder_.GetInsertBlock();
    cast<PHINode>(left)->addIncoming(rest, latch);
    for (auto [phi, vector] : zip_equal(earlier, vectors))
      cast<PHINode>(phi)->addIncoming(vector, latch);
    BasicBlock* const after = BasicBlock::Create(builder_.getContext(), "lanes.end",
                                                 before->getParent(), latch->getNextNode());
    builder_.CreateCondBr(builder_.CreateIsNotNull(rest), header, after);
    builder_.SetInsertPoint(after);
    return vectors;
  };
  const auto run_any = [&] {
    return emit_choice(builder_, builder_.CreateIsNotNull(running), run_some,
                       [&] { return results; });
  };
  return unrolled ? emit_choice(builder_, all_of(mask()), run_all, run_any) : run_any();
}

} // namespace weft::compiler::cpu
