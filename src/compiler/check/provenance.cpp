#include "compiler/check/provenance.hpp"

#include "compiler/check/accesses.hpp"
#include "compiler/common/primitives.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <numeric>

namespace weft::compiler::check {

using namespace llvm;

namespace {

/// The rest of a longer chain of indexings is one term, which its pointers share.
constexpr unsigned most_steps = 12;

SmallVector<StoreInst*> stores_to(Value* variable) {
  SmallVector<StoreInst*> stores;
  for (User* user : variable->users())
    if (auto* store = dyn_cast<StoreInst>(user))
      stores.push_back(store);
  return stores;
}

} // namespace

Value* Position::bytes(IRBuilder<>& builder) const {
  return builder.CreateAdd(builder.CreateMul(index, builder.getInt64(unit)),
                           builder.getInt64(rest));
}

Value* Position::fits(IRBuilder<>& builder, Value* length, Value* size) const {
  const auto* const known = dyn_cast<ConstantInt>(length);
  if (!known || known->getValue().uge(1 << 30) || unit >= 1 << 30) {
    Value* const offset = bytes(builder);
    size = builder.CreateZExt(size, builder.getInt64Ty());
    return builder.CreateAnd(builder.CreateICmpULE(offset, size),
                             builder.CreateICmpULE(builder.CreateZExt(length, size->getType()),
                                                   builder.CreateSub(size, offset)));
  }
  // The index is compared as it is, so that one of 32 bits stays so.
  const auto number = [&](uint64_t value) { return ConstantInt::get(size->getType(), value); };
  const uint64_t end = rest + known->getZExtValue();
  Value* const count = builder.CreateSelect(
      builder.CreateICmpULT(size, number(end)), number(0),
      builder.CreateAdd(builder.CreateUDiv(builder.CreateSub(size, number(end)), number(unit)),
                        number(1)));
  // Frozen, since LLVM would make two tests of it.
  return builder.CreateICmpULT(
      index, builder.CreateZExt(builder.CreateFreeze(count), index->getType(), "", true));
}

Provenance::Provenance(Function& function, Objects object_at)
    : function_(function), object_at_(std::move(object_at)) {
  for (Instruction& instruction : function.getEntryBlock())
    if (auto* variable = dyn_cast<AllocaInst>(&instruction))
      if (variable->getAllocatedType()->isPointerTy() && isAllocaPromotable(variable))
        variables_.insert(variable);
}

Value* Provenance::base_of(Value* pointer) const {
  return object_at_(pointer) == unknown_object &&
                 isa<GEPOperator, AddrSpaceCastOperator, FreezeInst>(pointer)
             ? cast<User>(pointer)->getOperand(0)
             : nullptr;
}

Value* Provenance::trace(Value* pointer, Trait trait) {
  Known& known = known_[static_cast<size_t>(trait)];
  if (Value* const found = known.lookup(pointer))
    return found;
  Value* const derived = derive(pointer, trait);
  return known[pointer] = derived;
}

Value* Provenance::derive(Value* pointer, Trait trait) {
  IRBuilder<> builder(pointer->getContext());
  Type* const type = trait == Trait::object ? builder.getInt32Ty() : builder.getInt64Ty();
  const auto start_of = [&](uint32_t object) {
    return ConstantInt::get(type, trait == Trait::object ? object : 0);
  };
  if (const uint32_t object = object_at_(pointer); object != unknown_object)
    return start_of(object);
  if (auto* instruction = dyn_cast<Instruction>(pointer))
    builder.SetInsertPoint(instruction);
  if (Value* const base = base_of(pointer)) {
    Value* const inherited = trace(base, trait);
    if (trait == Trait::object || !isa<GEPOperator>(pointer))
      return inherited;
    return builder.CreateAdd(
        inherited, emitGEPOffset(&builder, function_.getDataLayout(), cast<User>(pointer), true));
  }
  if (auto* phi = dyn_cast<PHINode>(pointer)) {
    PHINode* const merged = builder.CreatePHI(type, phi->getNumIncomingValues());
    known_[static_cast<size_t>(trait)][phi] = merged;
    for (const auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
      merged->addIncoming(trace(value, trait), block);
    return merged;
  }
  if (auto* select = dyn_cast<SelectInst>(pointer))
    return builder.CreateSelect(select->getCondition(), trace(select->getTrueValue(), trait),
                                trace(select->getFalseValue(), trait));
  if (auto* load = dyn_cast<LoadInst>(pointer);
      load && is_pointer_variable(load->getPointerOperand())) {
    LoadInst* const own =
        builder.CreateLoad(type, companion_of(load->getPointerOperand(), trait, type));
    mark_as_own(own);
    return own;
  }
  return start_of(primitive_of(*pointer) == Primitive::printf_buffer ? printf_object
                                                                     : unknown_object);
}

Value* Provenance::companion_of(Value* variable, Trait trait, Type* type) {
  Known& companions = companions_[static_cast<size_t>(trait)];
  if (Value* const found = companions.lookup(variable))
    return found;
  IRBuilder<> builder(&function_.front(), function_.front().begin());
  AllocaInst* const companion = builder.CreateAlloca(type);
  mark_as_own(companion);
  companions[variable] = companion;
  static_assert(unknown_object == 0);
  mark_as_own(builder.CreateStore(Constant::getNullValue(type), companion));
  for (StoreInst* store : stores_to(variable)) {
    Value* const value = trace(store->getValueOperand(), trait);
    mark_as_own(IRBuilder<>(store).CreateStore(value, companion));
  }
  return companion;
}

SmallVector<uint32_t, 2> Provenance::candidates(Value* pointer) {
  while (!candidates_.contains(pointer) && base_of(pointer))
    pointer = base_of(pointer);
  if (const auto known = candidates_.find(pointer); known != candidates_.end())
    return known->second;

  SmallVector<uint32_t, 2> found;
  SetVector<Value*> sources;
  sources.insert(pointer);
  for (size_t next = 0; next < sources.size(); ++next) {
    Value* const source = sources[next];
    auto* const load = dyn_cast<LoadInst>(source);
    if (const uint32_t object = object_at_(source); object != unknown_object)
      found.push_back(object);
    else if (Value* const base = base_of(source))
      sources.insert(base);
    else if (auto* phi = dyn_cast<PHINode>(source))
      sources.insert_range(phi->incoming_values());
    else if (auto* select = dyn_cast<SelectInst>(source))
      sources.insert_range(drop_begin(select->operand_values()));
    else if (load && is_pointer_variable(load->getPointerOperand()))
      for (StoreInst* store : stores_to(load->getPointerOperand()))
        sources.insert(store->getValueOperand());
    else
      found.push_back(cast<ConstantInt>(of(source))->getZExtValue());
  }
  sort(found);
  found.erase(unique(found), found.end());
  return candidates_[pointer] = found;
}

Position Provenance::position_of(IRBuilder<>& builder, Value* pointer) {
  SmallMapVector<Value*, APInt, 4> terms;
  APInt fixed(64, 0);
  for (unsigned steps = 0; steps < most_steps && base_of(pointer); ++steps) {
    if (const auto* step = dyn_cast<GEPOperator>(pointer))
      step->collectOffset(function_.getDataLayout(), 64, terms, fixed);
    pointer = base_of(pointer);
  }
  Value* const start = trace(pointer, Trait::offset);
  if (const auto* constant = dyn_cast<ConstantInt>(start))
    fixed += constant->getValue();
  else
    terms.try_emplace(start, APInt(64, 0)).first->second += 1;

  uint64_t unit = 0;
  for (const APInt& scale : make_second_range(terms))
    unit = std::gcd(unit, scale.abs().getZExtValue());
  unit = unit == 0 || unit > INT64_MAX ? max_alignment : unit;
  const APInt whole = APIntOps::RoundingSDiv(fixed, APInt(64, unit), APInt::Rounding::DOWN);
  Value* index = nullptr;
  const auto add = [&](Value* term) { index = index ? builder.CreateAdd(index, term) : term; };
  for (const auto& [value, scale] : terms) {
    Value* const wide = builder.CreateSExtOrTrunc(value, builder.getInt64Ty());
    add(scale == unit ? wide : builder.CreateMul(wide, builder.getInt(scale.sdiv(unit))));
  }
  if (!index || !whole.isZero())
    add(builder.getInt(whole));
  return {index, unit, (fixed - whole * unit).getZExtValue()};
}

} // namespace weft::compiler::check
