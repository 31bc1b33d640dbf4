#include "compiler/check/screen/records.hpp"

#include "compiler/check/accesses.hpp"
#include "compiler/common/claims.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace weft::compiler::check {

using namespace llvm;

namespace {

using Kind = CheckSite::Kind;
using Watch = ObjectPlan::Watch;

/// The records of one access, or of one trip of its loop, as a scalar or a short vector.
class Update {
public:
  Update(IRBuilder<>& builder, const Site& site, const Recording& recording, Value* first,
         unsigned count)
      : builder_(builder), site_(site), recording_(recording), type_(builder.getInt32Ty()),
        address_(builder.CreateGEP(type_, recording.records, first)),
        hidden_(builder.CreateGEP(type_, builder.CreatePtrAdd(recording.records, recording.zero),
                                  first)),
        use_(site.is_atomic()          ? record::atomic
             : site.kind == Kind::read ? record::read
                                       : record::write) {
    if (count > 1)
      type_ = FixedVectorType::get(type_, count);
    old_ = load();
  }

  /// For each granule.
  Value* was_unwritten() const { return builder_.CreateIsNull(bits(old_, record::written)); }

  void run() {
    if (recording_.watch == Watch::uses)
      store_if_new(builder_.CreateOr(old_, spread(lasting_flags())), [] {});
    else if (recording_.watch > Watch::uses)
      watch_for_races();
  }

private:
  Value* spread(uint32_t number) const { return ConstantInt::get(type_, number); }
  Value* spread(Value* scalar) const {
    const auto* const vector = dyn_cast<FixedVectorType>(type_);
    return vector ? builder_.CreateVectorSplat(vector->getElementCount(), scalar) : scalar;
  }
  Value* bits(Value* value, uint32_t mask) const { return builder_.CreateAnd(value, spread(mask)); }
  Value* has_all(Value* value, uint32_t mask) const {
    return builder_.CreateICmpEQ(bits(value, mask), spread(mask));
  }
  Value* any(Value* conditions) const { return any_component(builder_, conditions); }
  void forbid(Value* conditions) const {
    claim(builder_, Claim::no_fault, builder_.CreateNot(any(conditions)));
  }

  Value* load() const {
    LoadInst* const loaded = builder_.CreateAlignedLoad(type_, hidden_, Align(4));
    loaded->setMetadata(LLVMContext::MD_alias_scope, recording_.scope);
    return loaded;
  }

  void store(Value* value, Value* address) const {
    builder_.CreateAlignedStore(value, address, Align(4))
        ->setMetadata(LLVMContext::MD_alias_scope, recording_.scope);
  }

  void when(Value* condition, function_ref<void()> emit) const {
    Instruction* const place = &*builder_.GetInsertPoint();
    enter_branch(builder_, condition);
    emit();
    builder_.SetInsertPoint(place);
  }

  /// Threads that read the same global memory would otherwise fight for its records.
  void store_if_new(Value* next, function_ref<void()> then) const {
    const auto emit = [&] {
      store(next, address_);
      then();
    };
    if (use_ == record::write || address_->getType()->getPointerAddressSpace() != global_space)
      return emit();
    when(any(builder_.CreateICmpNE(next, old_)), emit);
  }

  uint32_t lasting_flags() const {
    const bool writes = site_.kind != Kind::read && site_.kind != Kind::atomic_read;
    return use_ << record::launch_shift | (writes ? record::written : 0);
  }

  void watch_for_races() {
    const Stamps stamps = recording_.stamper->at(builder_);
    Value* const stamp = bits(old_, -record::stamp_step);
    Value* const is_current = builder_.CreateICmpUGE(old_, spread(stamps.epoch));
    Value* is_foreign = is_current;
    if (use_ != record::atomic) // Atomics always count as several, so their lanes all agree.
      is_foreign = builder_.CreateAnd(is_current, builder_.CreateICmpNE(stamp, spread(stamps.own)));

    const uint32_t use_now =
        use_ == record::atomic && recording_.atomics_count_as_reads ? record::read : use_;
    constexpr uint32_t all_flags = record::stamp_step - 1;
    Value* kept =
        builder_.CreateSelect(is_current, spread(all_flags), spread(all_flags - record::in_epoch));
    Value* const is_of_era =
        stamps.team ? builder_.CreateICmpUGE(old_, spread(stamps.team->era)) : nullptr;
    if (is_of_era)
      kept = builder_.CreateSelect(is_of_era, kept, spread(record::written));
    Value* const flags =
        builder_.CreateOr(builder_.CreateAnd(old_, kept), spread(use_now | lasting_flags()));
    Value* races = builder_.CreateAnd(is_foreign, has_all(flags, record::in_epoch));
    Value* several = spread(stamps.several);
    if (const std::optional<Stamps::Team>& team = stamps.team) {
      Value* const is_outside = builder_.CreateAnd(
          is_of_era, builder_.CreateICmpUGE(builder_.CreateSub(stamp, spread(team->first)),
                                            spread(team->span)));
      races = builder_.CreateOr(races,
                                builder_.CreateAnd(is_outside, has_all(flags, record::in_launch)));
      is_foreign = builder_.CreateOr(is_foreign, is_outside);
      several = builder_.CreateSelect(is_outside, spread(team->several), several);
    }
    Value* const shared = builder_.CreateOr(several, flags);
    if (use_ == record::atomic) {
      forbid(races);
      return store_if_new(shared, [] {});
    }

    Value* const next =
        builder_.CreateSelect(is_foreign, shared, builder_.CreateOr(spread(stamps.own), flags));
    const bool may_repeat = use_ == record::write && can_compare_values();
    if (may_repeat)
      when(any(races), [&] { claim_stored_already(); });
    else
      forbid(races);
    store_if_new(next, [&] {
      Value* const collides = builder_.CreateICmpNE(load(), next);
      if (use_ == record::write && !may_repeat)
        forbid(collides);
      else // At the same address, LLVM would have the lane that stayed store its stamp again.
        when(any(collides), [&] { store(shared, hidden_); });
    });
    if (may_repeat) {
      const IRBuilderBase::InsertPointGuard guard(builder_);
      builder_.SetInsertPoint(site_.store->getNextNode());
      builder_.SetCurrentDebugLocation(site_.store->getDebugLoc());
      claim_stored_already();
    }
  }

  /// Writes of the same value are no race, where nothing else happens to that memory.
  bool can_compare_values() const {
    return recording_.watch == Watch::writers && site_.store && site_.store->isSimple() &&
           !site_.choice && !site_.store->getValueOperand()->getType()->isAggregateType();
  }

  void claim_stored_already() const {
    Value* value = site_.store->getValueOperand();
    LoadInst* const there = builder_.CreateAlignedLoad(
        value->getType(), builder_.CreatePtrAdd(site_.store->getPointerOperand(), recording_.zero),
        site_.store->getAlign());
    there->setAAMetadata(site_.store->getAAMetadata());
    Type* const type = value->getType();
    Type* const plain = type->isFPOrFPVectorTy()
                            ? type->getWithNewType(builder_.getIntNTy(type->getScalarSizeInBits()))
                            : type;
    forbid(builder_.CreateICmpNE(builder_.CreateBitCast(there, plain),
                                 builder_.CreateBitCast(value, plain)));
  }

  IRBuilder<>& builder_;
  const Site& site_;
  const Recording& recording_;
  Type* type_;
  Value* address_;
  Value* hidden_;
  record::Use use_;
  Value* old_;
};

Value* first_granule(IRBuilder<>& builder, const Position& position, uint32_t granule) {
  if (position.unit % granule != 0)
    return builder.CreateLShr(position.bytes(builder), Log2_32(granule));
  return Position{position.index, position.unit / granule, position.rest / granule}.bytes(builder);
}

} // namespace

void record_access(IRBuilder<>& builder, const Site& site, const Recording& recording) {
  const bool reads =
      recording.claims_written && site.kind != Kind::write && site.kind != Kind::atomic_write;
  if (recording.watch == Watch::nothing || (recording.watch == Watch::unwritten && !reads))
    return;
  // A copy may take a struct's padding along, so one written granule is enough for it.
  const auto lacks = [&](const Update& update) {
    return site.is_block ? builder.CreateNot(
                               any_component(builder, builder.CreateNot(update.was_unwritten())))
                         : any_component(builder, update.was_unwritten());
  };
  Value* const first = first_granule(builder, site.position, recording.granule);
  const uint64_t count = site.size() / recording.granule;
  if (is_contained({1, 2, 3, 4, 8, 16}, count)) {
    Update update(builder, site, recording, first, count);
    if (reads)
      claim(builder, Claim::no_fault, builder.CreateNot(lacks(update)));
    return update.run();
  }

  Instruction* const place = &*builder.GetInsertPoint();
  const DebugLoc location = builder.getCurrentDebugLocation();
  Value* const written =
      IRBuilder<>(&place->getFunction()->front().front()).CreateAlloca(builder.getInt1Ty());
  builder.CreateStore(builder.getFalse(), written);
  const auto [body, trip] = SplitBlockAndInsertSimpleForLoop(
      builder.CreateLShr(builder.CreateZExt(site.length, builder.getInt64Ty()),
                         Log2_32(recording.granule)),
      place->getIterator());
  builder.SetInsertPoint(body);
  builder.SetCurrentDebugLocation(location);
  Site part = site;
  part.store = nullptr;
  Update update(builder, part, recording, builder.CreateAdd(first, trip), 1);
  Value* const has = builder.CreateNot(update.was_unwritten());
  if (reads && !site.is_block)
    claim(builder, Claim::no_fault, has);
  builder.CreateStore(builder.CreateOr(builder.CreateLoad(builder.getInt1Ty(), written), has),
                      written);
  update.run();
  builder.SetInsertPoint(place);
  if (reads)
    claim(builder, Claim::no_fault, builder.CreateLoad(builder.getInt1Ty(), written));
}

} // namespace weft::compiler::check
