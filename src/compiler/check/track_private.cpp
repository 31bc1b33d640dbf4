#include "compiler/check/track_private.hpp"

#include "compiler/check/accesses.hpp"
#include "compiler/check/mark_indices.hpp"
#include "compiler/check/provenance.hpp"
#include "compiler/common/lowered_kernel.hpp"
#include "compiler/common/primitives.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace weft::compiler::check {

using namespace llvm;

namespace {

constexpr StringLiteral tracked_kind = "weft.tracked";
/// A longer copy to local or global memory is not tested.
constexpr uint64_t most_tested_bytes = 256;

bool is_plainly_set(AllocaInst& variable, const DominatorTree& dominators) {
  if (!isAllocaPromotable(&variable))
    return false;
  // If a store comes before all others, this finds it.
  const Instruction* first = nullptr;
  for (const User* user : variable.users())
    if (const auto* store = dyn_cast<StoreInst>(user);
        store && (!first || dominators.dominates(store, first)))
      first = store;
  return all_of(variable.users(), [&](const User* user) {
    return !isa<LoadInst>(user) || (first && dominators.dominates(first, cast<Instruction>(user)));
  });
}

bool stays_in_sight(AllocaInst& variable, const Provenance& provenance) {
  SetVector<Value*> pointers;
  pointers.insert(&variable);
  for (size_t next = 0; next < pointers.size(); ++next)
    for (Use& use : pointers[next]->uses()) {
      auto* const user = cast<Instruction>(use.getUser());
      if (isa<GetElementPtrInst, AddrSpaceCastInst, FreezeInst, PHINode, SelectInst>(user)) {
        pointers.insert(user);
      } else if (isa<StoreInst>(user) && use.getOperandNo() == 0) {
        if (!provenance.is_pointer_variable(user->getOperand(1)))
          return false;
        for (User* reader : user->getOperand(1)->users())
          if (isa<LoadInst>(reader))
            pointers.insert(reader);
      } else if (!isa<LoadInst, StoreInst, MemIntrinsic, LifetimeIntrinsic, ICmpInst>(user) &&
                 !primitive_of(*user) && !as_index_mark(*user)) {
        return false;
      }
    }
  return true;
}

/// Setting a bit-field reads the word around it.
bool keeps_other_bits(Instruction& load) {
  using namespace PatternMatch;
  if (!load.hasOneUse() || !match(load.user_back(), m_And(m_Value(), m_ConstantInt())))
    return false;
  User* const cleared = load.user_back();
  return cleared->hasOneUse() && match(cleared->user_back(), m_Or(m_Value(), m_Value())) &&
         any_of(cleared->user_back()->users(), [&](const User* user) {
           return isa<StoreInst>(user) && user->getOperand(1) == load.getOperand(0);
         });
}

/// Integers in the place of its components.
Type* shadow_type(Type* type, const DataLayout& layout) {
  return type->isAggregateType()
             ? type
             : type->getWithNewType(IntegerType::get(
                   type->getContext(), layout.getTypeStoreSizeInBits(type->getScalarType())));
}

class Tracker {
public:
  Tracker(Function& kernel, bool tests_bounds)
      : kernel_(kernel), layout_(kernel.getDataLayout()), tests_bounds_(tests_bounds),
        provenance_(kernel, [this](const Value* pointer) { return objects_.lookup(pointer); }) {}

  std::vector<PrivateRead> run() {
    const auto body = to_vector(make_pointer_range(instructions(kernel_)));
    for (Instruction* instruction : body)
      if (auto* variable = dyn_cast<AllocaInst>(instruction);
          variable && variable->isStaticAlloca() && is_tracked(*variable) &&
          stays_in_sight(*variable, provenance_))
        add_shadow(*variable);
    gather_variables(kernel_);
    if (!shadows_.empty())
      for (Instruction* instruction : body)
        follow(*instruction);
    return std::move(reads_);
  }

private:
  struct Shadow {
    AllocaInst* memory;
    uint64_t size;
  };
  using Action = function_ref<void(IRBuilder<>&, Value* shadow)>;

  void add_shadow(AllocaInst& variable) {
    IRBuilder<> builder(&variable);
    const Shadow shadow{builder.CreateAlloca(shadow_type(variable.getAllocatedType(), layout_),
                                             variable.getArraySize()),
                        variable.getAllocationSize(layout_).value_or(TypeSize::getZero())};
    shadow.memory->setAlignment(variable.getAlign());
    mark_as_own(shadow.memory);
    objects_[&variable] = first_argument_object + shadows_.size();
    shadows_.push_back(shadow);

    SmallVector<Instruction*> starts;
    for (User* user : variable.users())
      if (const auto* marker = dyn_cast<LifetimeIntrinsic>(user);
          marker && marker->getIntrinsicID() == Intrinsic::lifetime_start)
        starts.push_back(cast<Instruction>(user));
    if (starts.empty())
      starts.push_back(variable.getNextNode());
    for (Instruction* start : starts)
      mark_as_own(IRBuilder<>(start).CreateMemSet(shadow.memory, builder.getInt8(0), shadow.size,
                                                  variable.getAlign()));
  }

  void follow(Instruction& instruction) {
    const SmallVector<Access, 2> accesses = accesses_of(instruction);
    if (accesses.empty())
      return;
    const Access& first = accesses.front();
    IRBuilder<> builder(instruction.getNextNode());
    builder.SetCurrentDebugLocation(instruction.getDebugLoc());
    const bool copies = accesses.size() == 2;
    if (isa<LoadInst>(instruction)) {
      if (!keeps_other_bits(instruction))
        test(builder, first);
    } else if (copies && has_one_shadow(first) && has_one_shadow(accesses[1])) {
      copy(builder, first, accesses[1]);
    } else if (copies && is_contained({global_space, local_space},
                                      first.pointer->get()->getType()->getPointerAddressSpace())) {
      test(builder, accesses[1]);
    } else {
      set(builder, first);
    }
  }

  bool has_one_shadow(const Access& access) {
    const SmallVector<uint32_t, 2> objects = provenance_.candidates(*access.pointer);
    return objects.size() == 1 && objects.front() >= first_argument_object;
  }

  /// Null where the access moves bytes, not a scalar or a vector.
  Type* type_for(const Access& access) const {
    Type* const type = access.is_block ? nullptr : getLoadStoreType(&access.instruction());
    return type && !type->isAggregateType() ? shadow_type(type, layout_) : nullptr;
  }

  Align alignment_for(const Access& access) const {
    return tests_bounds_ ? Align(1) : access.alignment;
  }

  /// Acts on the access's place in each shadow, when it is that one's variable that is accessed.
  void in_shadow(IRBuilder<>& builder, const Access& access, Action action) {
    const SmallVector<uint32_t, 2> objects = provenance_.candidates(*access.pointer);
    if (objects.empty() || objects.back() < first_argument_object)
      return;
    const Position position = provenance_.position_of(builder, *access.pointer);
    Instruction* const place = &*builder.GetInsertPoint();
    const DebugLoc location = builder.getCurrentDebugLocation();
    for (const uint32_t object : objects) {
      if (object < first_argument_object)
        continue;
      const Shadow& shadow = shadows_[object - first_argument_object];
      Value* applies = tests_bounds_
                           ? position.fits(builder, access.length, builder.getInt64(shadow.size))
                           : builder.getTrue();
      if (objects.size() > 1)
        applies = builder.CreateAnd(applies, builder.CreateICmpEQ(provenance_.of(*access.pointer),
                                                                  builder.getInt32(object)));
      if (applies != builder.getTrue())
        enter_branch(builder, applies);
      action(builder, builder.CreatePtrAdd(shadow.memory, position.bytes(builder)));
      builder.SetInsertPoint(place);
      builder.SetCurrentDebugLocation(location);
    }
  }

  void set(IRBuilder<>& builder, const Access& write) {
    in_shadow(builder, write, [&](IRBuilder<>& here, Value* shadow) {
      if (Type* const type = type_for(write))
        mark_as_own(
            here.CreateAlignedStore(Constant::getAllOnesValue(type), shadow, alignment_for(write)));
      else
        mark_as_own(
            here.CreateMemSet(shadow, here.getInt8(0xff), write.length, alignment_for(write)));
    });
  }

  void copy(IRBuilder<>& builder, const Access& write, const Access& read) {
    if (tests_bounds_ &&
        provenance_.candidates(*write.pointer) != provenance_.candidates(*read.pointer))
      set(builder, write); // A bad read gives zeros.
    in_shadow(builder, write, [&](IRBuilder<>& outer, Value* to) {
      in_shadow(outer, read, [&](IRBuilder<>& here, Value* from) {
        mark_as_own(
            here.CreateMemCpy(to, alignment_for(write), from, alignment_for(read), write.length));
      });
    });
  }

  void test(IRBuilder<>& builder, const Access& read) {
    const uint64_t size = read.size();
    if (size == 0 || size > most_tested_bytes)
      return;
    in_shadow(builder, read, [&](IRBuilder<>& here, Value* shadow) {
      Type* type = type_for(read);
      if (!type)
        type =
            here.getIntNTy(8 * std::min(commonAlignment(read.alignment, size), Align(4)).value());
      Value* bits = nullptr;
      const uint64_t step = layout_.getTypeStoreSize(type);
      for (uint64_t offset = 0; offset < size; offset += step) {
        LoadInst* const part =
            here.CreateAlignedLoad(type, here.CreatePtrAdd(shadow, here.getInt64(offset)),
                                   commonAlignment(alignment_for(read), offset));
        mark_as_own(part);
        bits = bits ? here.CreateOr(bits, part) : part;
      }
      reads_.push_back({cast<Instruction>(any_component(here, here.CreateIsNotNull(bits))),
                        *read.pointer, static_cast<uint32_t>(size)});
    });
  }

  Function& kernel_;
  const DataLayout& layout_;
  bool tests_bounds_;
  DenseMap<const Value*, uint32_t> objects_;
  Provenance provenance_;
  std::vector<Shadow> shadows_;
  std::vector<PrivateRead> reads_;
};

} // namespace

void choose_tracked_variables(Function& function) {
  if (function.isDeclaration())
    return;
  const DominatorTree dominators(function);
  for (Instruction& instruction : instructions(function))
    if (auto* variable = dyn_cast<AllocaInst>(&instruction))
      if (variable->getAllocatedType()->isAggregateType() ||
          (!findDVRDeclares(variable).empty() && !is_plainly_set(*variable, dominators)))
        variable->setMetadata(tracked_kind, MDNode::get(function.getContext(), {}));
}

bool is_tracked(const AllocaInst& variable) {
  return variable.hasMetadata(tracked_kind);
}

std::vector<PrivateRead> track_private_memory(Function& kernel, bool tests_bounds) {
  return Tracker(kernel, tests_bounds).run();
}

} // namespace weft::compiler::check
