#include "compiler/cpu/scalar/regions.hpp"

#include "compiler/common/claims.hpp"
#include "compiler/common/pipeline.hpp"
#include "compiler/cpu/ir/ir_tools.hpp"
#include "compiler/cpu/ir/item.hpp"
#include "compiler/cpu/scalar/shorten_lives.hpp"

#include "compiler/common/live_values.hpp"
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

/// Where a value waits during a barrier.
struct Slot {
  AllocaInst* variable = nullptr; ///< Holds it within a region
  bool shared = false;
  uint64_t place = 0;
  std::optional<uint64_t>
      own_place; ///< To verify a shared value, each work-item also saves its own
  DebugLoc location;

  Slot own() const { return {.variable = variable, .place = *own_place}; }
};

SmallVector<BasicBlock*> isolate_barriers(Function& item) {
  SmallVector<Instruction*> calls;
  for (Instruction& instruction : instructions(item))
    if (special_call(instruction) == Special::barrier)
      calls.push_back(&instruction);
  SmallVector<BasicBlock*> barriers;
  for (Instruction* call : calls) {
    if (Instruction* previous = call->getPrevNode();
        !previous && call->getParent()->getSinglePredecessor() && !barriers.empty() &&
        barriers.back() == call->getParent()->getSinglePredecessor()) {
      call->eraseFromParent();
      continue;
    }
    barriers.push_back(call->getParent()->splitBasicBlock(call, "barrier"));
    barriers.back()->splitBasicBlock(call->getNextNode(), "resume");
  }
  return barriers;
}

/// Vectors are saved by component, so that each is contiguous across work-items.
SmallVector<Type*> components_of(Type* type) {
  if (auto* vector = dyn_cast<FixedVectorType>(type))
    return SmallVector<Type*>(vector->getNumElements(), vector->getElementType());
  return {type};
}

/// `if (mine) v = shared;` leaves a phi that counts as shared. Work-items that never set it would
/// then save it over the value of those that did.
void define_unset_values(Function& item) {
  for (BasicBlock& block : item)
    for (PHINode& phi : block.phis())
      for (Use& input : phi.incoming_values())
        if (isa<UndefValue>(input))
          input.set(Constant::getNullValue(phi.getType()));
}

class Cutter {
public:
  Cutter(Function& item, Frames& frames, ArrayRef<BasicBlock*> barriers)
      : item_(item), frames_(frames), barriers_(barriers) {
    for (auto [index, barrier] : enumerate(barriers))
      region_after_[barrier] = index + 1;
  }

  Regions run() {
    close_loops(item_);
    define_unset_values(item_);
    Divergence divergence(item_,
                          {parameter(item_, Parameter::item), parameter(item_, Parameter::x),
                           parameter(item_, Parameter::y), parameter(item_, Parameter::z)},
                          Divergence::Company::group);
    if (returns_may_diverge(divergence))
      running_place_ = frames_.reserve(4, Align(4));
    shorten_lives(item_, barriers_, divergence);
    assign_slots(divergence);

    Regions regions{.shared_bytes = shared_bytes_};
    regions.list.push_back(copy_region(nullptr));
    for (BasicBlock* barrier : barriers_)
      regions.list.push_back(copy_region(barrier));
    item_.eraseFromParent();
    return regions;
  }

private:
  /// The blocks from `start` on, up to and including barriers.
  SetVector<BasicBlock*> reach(BasicBlock* start) const {
    SetVector<BasicBlock*> blocks;
    blocks.insert(start);
    for (size_t i = 0; i < blocks.size(); ++i)
      if (!region_after_.contains(blocks[i]))
        blocks.insert_range(successors(blocks[i]));
    return blocks;
  }

  /// Whether one work-item might return while another goes on to a barrier.
  bool returns_may_diverge(const Divergence& divergence) const {
    return any_of(item_, [&](BasicBlock& block) {
      if (!divergence.diverges(block.getTerminator()))
        return false;
      std::optional<SmallPtrSet<BasicBlock*, 4>> first;
      for (BasicBlock* successor : successors(&block)) {
        SmallPtrSet<BasicBlock*, 4> ends;
        for (BasicBlock* end : reach(successor))
          if (region_after_.contains(end) || succ_empty(end))
            ends.insert(succ_empty(end) ? nullptr : end);
        if (first && *first != ends && (first->contains(nullptr) || ends.contains(nullptr)))
          return true;
        first = ends;
      }
      return false;
    });
  }

  void assign_slots(const Divergence& divergence) {
    const DataLayout& layout = item_.getDataLayout();
    const LiveValues live = find_live_values(item_, barriers_);
    const auto shared =
        map_to_vector(live, [&](const auto& entry) { return !divergence.diverges(entry.first); });
    for (auto [entry, is_shared] : zip_equal(live, shared)) {
      Type* const type = entry.first->getType();
      const auto reserve_frame = [&] {
        const SmallVector<Type*> components = components_of(type);
        return frames_.reserve(components.size() * layout.getTypeAllocSize(components[0]),
                               Align(8));
      };
      Slot slot{.shared = is_shared, .location = entry.first->getDebugLoc()};
      slot.variable = DemoteRegToStack(*entry.first);
      slot.place = is_shared ? shared_bytes_ : reserve_frame();
      shared_bytes_ += is_shared ? layout.getTypeAllocSize(type).getFixedValue() : 0;
      if (is_shared && makes_claims(item_) && !type->isAggregateType())
        slot.own_place = reserve_frame();
      for (BasicBlock* barrier : entry.second)
        slots_at_[barrier].push_back(slot);
    }
  }

  static Value* address_of(IRBuilder<>& builder, const Slot& slot, Parameter area, Type* type,
                           size_t component) {
    Function& function = *builder.GetInsertBlock()->getParent();
    const uint64_t bytes = function.getDataLayout().getTypeAllocSize(type);
    const uint64_t place = slot.place + component * bytes;
    return slot.shared ? builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(),
                                                            parameter(function, area), place)
                       : Frames::element(builder, place, bytes);
  }

  static Value* restore(IRBuilder<>& builder, const Slot& slot) {
    Type* const type = slot.variable->getAllocatedType();
    Value* value = PoisonValue::get(type);
    for (auto [i, component] : enumerate(components_of(type))) {
      Value* const part = builder.CreateAlignedLoad(
          component, address_of(builder, slot, Parameter::saved, component, i), Align(1));
      value = type->isVectorTy() ? builder.CreateInsertElement(value, part, i) : part;
    }
    if (slot.own_place) {
      const IRBuilderBase::InsertPointGuard guard(builder);
      builder.SetCurrentDebugLocation(slot.location);
      claim(builder, Claim::shared_by_group,
            have_same_bits(builder, value, restore(builder, slot.own())));
    }
    return value;
  }

  static void save(IRBuilder<>& builder, const Slot& slot, Value* value) {
    if (slot.own_place)
      save(builder, slot.own(), value = builder.CreateFreeze(value));
    for (auto [i, component] : enumerate(components_of(value->getType())))
      builder.CreateAlignedStore(
          value->getType()->isVectorTy() ? builder.CreateExtractElement(value, i) : value,
          address_of(builder, slot, Parameter::saving, component, i), Align(1));
  }

  void set_running(IRBuilder<>& builder, bool running) const {
    if (running_place_)
      builder.CreateStore(builder.getInt32(running), Frames::element(builder, *running_place_, 4));
  }

  void return_unless_running(IRBuilder<>& builder) const {
    Function* const function = builder.GetInsertBlock()->getParent();
    BasicBlock* const resume = BasicBlock::Create(item_.getContext(), "running", function);
    BasicBlock* const skip = BasicBlock::Create(item_.getContext(), "returned", function);
    ReturnInst::Create(item_.getContext(), skip);
    Value* const running =
        builder.CreateLoad(builder.getInt32Ty(), Frames::element(builder, *running_place_, 4));
    builder.CreateCondBr(builder.CreateIsNotNull(running), resume, skip);
    builder.SetInsertPoint(resume);
  }

  Region copy_region(BasicBlock* barrier) {
    Region region{.function = Function::Create(item_.getFunctionType(), Function::ExternalLinkage,
                                               "region", item_.getParent())};
    Function& function = *region.function;
    function.setAttributes(item_.getAttributes());
    ValueToValueMapTy copies;
    for (auto [original, copy] : zip_equal(item_.args(), function.args()))
      copies[&original] = &copy;

    IRBuilder<> builder(BasicBlock::Create(item_.getContext(), "entry", &function));
    BasicBlock* const start = barrier ? barrier->getSingleSuccessor() : &item_.front();
    const SetVector<BasicBlock*> blocks = reach(start);
    for (BasicBlock* block : blocks)
      for (Instruction& instruction : *block)
        if (auto* variable = dyn_cast_or_null<AllocaInst>(getLoadStorePointerOperand(&instruction));
            variable && barrier && !copies.count(variable))
          copies[variable] = builder.Insert(variable->clone());
    if (barrier && running_place_)
      return_unless_running(builder);
    for (const Slot& slot : slots_at_.lookup(barrier))
      if (copies.count(slot.variable))
        builder.CreateStore(restore(builder, slot), copies[slot.variable]);

    SmallVector<BasicBlock*> copied_blocks;
    SmallPtrSet<const Value*, 16> written;
    for (BasicBlock* block : blocks) {
      copied_blocks.push_back(CloneBasicBlock(block, copies, "", &function));
      copies[block] = copied_blocks.back();
      for (PHINode& phi : copied_blocks.back()->phis())
        phi.removeIncomingValueIf(
            [&](unsigned i) {
              return !blocks.contains(phi.getIncomingBlock(i)) ||
                     region_after_.contains(phi.getIncomingBlock(i));
            },
            false);
      for (const Instruction& instruction : *block)
        if (const auto* store = dyn_cast<StoreInst>(&instruction))
          written.insert(store->getPointerOperand());
    }
    remapInstructionsInBlocks(copied_blocks, copies);

    builder.CreateBr(copied_blocks.front());
    if (!barrier)
      MergeBasicBlockIntoOnlyPred(copied_blocks.front());

    for (auto [block, copy] : zip_equal(blocks, copied_blocks)) {
      const unsigned next = region_after_.lookup(block);
      if (!next && !succ_empty(block))
        continue;
      if (!is_contained(region.successors, next))
        region.successors.push_back(next);
      if (next)
        copy->erase(copy->begin(), copy->end());
      else
        copy->getTerminator()->eraseFromParent();
      builder.SetInsertPoint(copy);
      for (const Slot& slot : slots_at_.lookup(block))
        if (written.contains(slot.variable))
          save(builder, slot,
               builder.CreateLoad(slot.variable->getAllocatedType(), copies[slot.variable]));
      if (next)
        builder.CreateStore(builder.getInt32(next), parameter(function, Parameter::saving));
      if (!next || !barrier)
        set_running(builder, next != 0);
      builder.CreateRetVoid();
    }
    run_function_passes(
        function, "mem2reg,simplifycfg,loop-mssa(licm),early-cse,instcombine<no-verify-fixpoint>");
    return region;
  }

  Function& item_;
  Frames& frames_;
  ArrayRef<BasicBlock*> barriers_;
  DenseMap<BasicBlock*, unsigned> region_after_;
  DenseMap<BasicBlock*, SmallVector<Slot>> slots_at_;
  std::optional<uint64_t> running_place_;
  uint64_t shared_bytes_ = sizeof(uint32_t);
};

} // namespace

Regions cut_at_barriers(Function& item, Frames& frames) {
  removeUnreachableBlocks(item);
  const SmallVector<BasicBlock*> barriers = isolate_barriers(item);
  if (barriers.empty())
    return {.list = {{.function = &item, .successors = {0}}}};
  return Cutter(item, frames, barriers).run();
}

} // namespace weft::compiler::cpu
