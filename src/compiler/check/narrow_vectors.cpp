#include "compiler/check/narrow_vectors.hpp"

#include "compiler/check/track_private.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace weft::compiler::check {

using namespace llvm;

namespace {

/// One bit for each of at most 16 components.
using Lanes = uint32_t;
constexpr unsigned most_lanes = 16;

unsigned lanes_of(const Value& value) {
  const auto* type = dyn_cast<FixedVectorType>(value.getType());
  const bool has_addresses = type && type->getScalarSizeInBits() >= 8;
  return has_addresses && type->getNumElements() <= most_lanes ? type->getNumElements() : 0;
}

Lanes all_lanes(const Value& value) {
  return (1U << lanes_of(value)) - 1;
}

std::optional<unsigned> constant_lane(const Value* index) {
  const auto* constant = dyn_cast<ConstantInt>(index);
  return constant && constant->getValue().ult(most_lanes)
             ? std::optional<unsigned>(constant->getZExtValue())
             : std::nullopt;
}

bool nothing_writes_between(const Instruction& first, const Instruction& last) {
  if (first.getParent() != last.getParent())
    return false;
  return std::none_of(std::next(first.getIterator()), last.getIterator(),
                      [](const Instruction& between) { return between.mayWriteToMemory(); });
}

/// False for a component that is undefined, or that was just loaded from the same place.
bool changes(const StoreInst& store, const unsigned stored_lane) {
  const Value* value = store.getValueOperand();
  for (unsigned lane = stored_lane;;) {
    if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(value)) {
      const unsigned count = lanes_of(*shuffle->getOperand(0));
      const int source = shuffle->getMaskValue(lane);
      if (source < 0 || count == 0)
        return source >= 0;
      value = shuffle->getOperand(source / count);
      lane = source % count;
    } else if (const auto* insert = dyn_cast<InsertElementInst>(value)) {
      if (constant_lane(insert->getOperand(2)).value_or(lane) == lane)
        return true;
      value = insert->getOperand(0);
    } else if (const auto* load = dyn_cast<LoadInst>(value)) {
      return value == store.getValueOperand() || lane != stored_lane ||
             load->getPointerOperand() != store.getPointerOperand() ||
             !nothing_writes_between(*load, store);
    } else {
      const auto* constant = dyn_cast<Constant>(value);
      return !constant || !isa_and_nonnull<UndefValue>(constant->getAggregateElement(lane));
    }
  }
}

Lanes used_lanes(const Value& vector, unsigned depth_left) {
  const unsigned count = lanes_of(vector);
  Lanes used = 0;
  for (const Use& use : vector.uses()) {
    const User* const user = use.getUser();
    const bool follow = depth_left != 0 && lanes_of(*user) != 0;
    if (const auto* extract = dyn_cast<ExtractElementInst>(user);
        extract && constant_lane(extract->getIndexOperand())) {
      used |= 1U << *constant_lane(extract->getIndexOperand());
    } else if (follow && isa<InsertElementInst>(user) && constant_lane(user->getOperand(2))) {
      used |= used_lanes(*user, depth_left - 1) & ~(1U << *constant_lane(user->getOperand(2)));
    } else if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(user); follow && shuffle) {
      const Lanes results = used_lanes(*shuffle, depth_left - 1);
      for (const auto [lane, source] : enumerate(shuffle->getShuffleMask()))
        if ((results >> lane & 1) != 0 && source >= 0 && source / count == use.getOperandNo())
          used |= 1U << source % count;
    } else {
      return all_lanes(vector);
    }
  }
  return used & all_lanes(vector);
}

bool is_watched(const Value* pointer) {
  const auto* const variable = dyn_cast<AllocaInst>(pointer);
  return !variable || is_tracked(*variable);
}

struct Component {
  Value* address;
  Align alignment;
};

Component component(IRBuilder<>& builder, Instruction& access, unsigned lane) {
  const uint64_t offset = lane * getLoadStoreType(&access)->getScalarSizeInBits() / 8;
  return {builder.CreatePtrAdd(getLoadStorePointerOperand(&access), builder.getInt64(offset)),
          commonAlignment(getLoadStoreAlignment(&access), offset)};
}

void narrow(StoreInst& store) {
  Value* const vector = store.getValueOperand();
  SmallVector<unsigned> changed;
  for (unsigned lane = 0; lane < lanes_of(*vector); ++lane)
    if (changes(store, lane))
      changed.push_back(lane);
  if (changed.size() == lanes_of(*vector) || changed.empty())
    return;
  IRBuilder<> builder(&store);
  for (const unsigned lane : changed) {
    const auto [address, alignment] = component(builder, store, lane);
    builder.CreateAlignedStore(builder.CreateExtractElement(vector, lane), address, alignment);
  }
  store.eraseFromParent();
}

void narrow(LoadInst& load) {
  const Lanes used = used_lanes(load, 6);
  if (used == all_lanes(load))
    return;
  IRBuilder<> builder(&load);
  Value* vector = Constant::getNullValue(load.getType());
  for (unsigned lane = 0; lane < lanes_of(load); ++lane) {
    if ((used >> lane & 1) == 0)
      continue;
    const auto [address, alignment] = component(builder, load, lane);
    Value* const value =
        builder.CreateAlignedLoad(load.getType()->getScalarType(), address, alignment);
    vector = builder.CreateInsertElement(vector, value, lane);
  }
  load.replaceAllUsesWith(vector);
  load.eraseFromParent();
}

} // namespace

void narrow_vectors(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function)))
    if (auto* store = dyn_cast<StoreInst>(&instruction))
      if (lanes_of(*store->getValueOperand()) != 0 && is_watched(store->getPointerOperand()))
        narrow(*store);
  for (Instruction& instruction : make_early_inc_range(instructions(function)))
    if (auto* load = dyn_cast<LoadInst>(&instruction))
      if (lanes_of(*load) != 0 && is_watched(load->getPointerOperand()))
        narrow(*load);
}

} // namespace weft::compiler::check
