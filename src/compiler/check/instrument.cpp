#include "compiler/check/instrument.hpp"

#include "compiler/check/provenance.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler::check {

using namespace llvm;

namespace {

using Kind = CheckSite::Kind;

bool exchanges(const Instruction& instruction) {
  const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
  return isa<AtomicCmpXchgInst>(instruction) ||
         (update && update->getOperation() == AtomicRMWInst::Xchg);
}

class Instrumenter {
public:
  explicit Instrumenter(ItemFunction& item)
      : item_(item), layout_(item.function().getDataLayout()), body_(item.body()),
        provenance_(item), has_fence_(any_of(body_, IsaPred<FenceInst>)) {
    item.info().compares_and_swaps = any_of(body_, IsaPred<AtomicCmpXchgInst>);
  }

  void run() {
    for (Instruction* instruction : body_) {
      // The address of a bad access must still be the one that the source computes.
      instruction->dropPoisonGeneratingAnnotations();
      instruction->dropUnknownNonDebugMetadata();
      if (auto* load = dyn_cast<LoadInst>(instruction))
        redirect(*load, load->isAtomic() ? Kind::atomic_read : Kind::read, load->getType(),
                 load->getOrdering());
      else if (auto* store = dyn_cast<StoreInst>(instruction); store && store->isAtomic())
        redirect(*store, Kind::atomic_write, store->getValueOperand()->getType(),
                 store->getOrdering());
      else if (store)
        replace(*store);
      else if (auto* update = dyn_cast<AtomicRMWInst>(instruction))
        redirect(*update,
                 exchanges(*update) && update->use_empty() ? Kind::atomic_write
                                                           : Kind::atomic_update,
                 update->getType(), update->getOrdering());
      else if (auto* swap = dyn_cast<AtomicCmpXchgInst>(instruction))
        redirect(*swap, Kind::atomic_update, swap->getNewValOperand()->getType(),
                 swap->getSuccessOrdering());
      else if (auto* block = dyn_cast<MemIntrinsic>(instruction))
        replace(*block);
      else if (instruction->isIntDivRem())
        check_divisor(*instruction);
    }
    for (CallInst* hook_call : hook_calls_)
      item_.stop_if_asked(*hook_call);
  }

private:
  bool is_plainly_fine(const Value* pointer, uint64_t size, Align alignment, bool writes) const {
    APInt offset(64, 0);
    const CheckVariable* const variable = item_.variable(
        item_.object_at(pointer->stripAndAccumulateConstantOffsets(layout_, offset, true)));
    if (!variable || variable->space == MemorySpace::local ||
        (writes && variable->space == MemorySpace::constant))
      return false;
    return size <= variable->size && offset.ule(variable->size - size) &&
           isAligned(alignment, offset.getZExtValue());
  }

  Value* add_site(Kind kind, uint64_t size, Align alignment, const Instruction& access,
                  bool acquires = false) {
    return item_.add_site({kind, acquires, static_cast<uint32_t>(size),
                           static_cast<uint32_t>(std::min(alignment.value(), max_alignment))},
                          access);
  }

  Value* call(IRBuilder<>& builder, size_t hook, Type* result, ArrayRef<Value*> arguments) {
    CallInst* const made = item_.call_hook(builder, hook, result, arguments);
    hook_calls_.push_back(made);
    return made;
  }

  template <class Access>
  void redirect(Access& access, Kind kind, Type* type, AtomicOrdering order) {
    Value* const pointer = access.getPointerOperand();
    const uint64_t size = layout_.getTypeStoreSize(type);
    if (is_plainly_fine(pointer, size, access.getAlign(), kind != Kind::read))
      return;
    // OpenCL 1.2 has only relaxed atomics, so its locks and flags rely on fences, or on nothing.
    const bool acquires = access.isAtomic() && !access.use_empty() &&
                          (isAcquireOrStronger(order) || has_fence_ || exchanges(access));
    IRBuilder<> builder(&access);
    Value* const site = add_site(kind, size, access.getAlign(), access, acquires);
    access.setOperand(Access::getPointerOperandIndex(),
                      call(builder, offsetof(CheckHooks, access), pointer->getType(),
                           {site, provenance_.of(pointer), pointer}));
    if (!access.isAtomic())
      access.setAlignment(Align(1));
  }

  void replace(StoreInst& store) {
    Value* const pointer = store.getPointerOperand();
    Type* const type = store.getValueOperand()->getType();
    const uint64_t size = layout_.getTypeStoreSize(type);
    if (is_plainly_fine(pointer, size, store.getAlign(), true))
      return;
    Value*& staging = staging_[type];
    if (!staging)
      staging = IRBuilder<>(item_.end_of_setup()).CreateAlloca(type);
    IRBuilder<> builder(&store);
    builder.CreateStore(store.getValueOperand(), staging);
    call(builder, offsetof(CheckHooks, store), builder.getVoidTy(),
         {add_site(Kind::write, size, store.getAlign(), store), provenance_.of(pointer), pointer,
          staging});
    store.eraseFromParent();
  }

  void replace(MemIntrinsic& block) {
    auto* const copy = dyn_cast<MemTransferInst>(&block);
    Value* const to = block.getRawDest();
    if (const auto* length = dyn_cast<ConstantInt>(block.getLength()))
      if (is_plainly_fine(to, length->getZExtValue(), Align(1), true) &&
          (!copy || is_plainly_fine(copy->getRawSource(), length->getZExtValue(), Align(1), false)))
        return;

    IRBuilder<> builder(&block);
    Value* const size = builder.CreateZExt(block.getLength(), builder.getInt64Ty());
    Value* const site = add_site(Kind::write, 0, block.getDestAlign().valueOrOne(), block);
    if (copy) {
      add_site(Kind::read, 0, copy->getSourceAlign().valueOrOne(), block);
      Value* const from = copy->getRawSource();
      call(builder, offsetof(CheckHooks, copy), builder.getVoidTy(),
           {site, provenance_.of(to), to, provenance_.of(from), from, size});
    } else {
      Value* const byte =
          builder.CreateZExt(cast<MemSetInst>(block).getValue(), builder.getInt32Ty());
      call(builder, offsetof(CheckHooks, fill), builder.getVoidTy(),
           {site, provenance_.of(to), to, byte, size});
    }
    block.eraseFromParent();
  }

  void check_divisor(Instruction& division) {
    IRBuilder<> builder(&division);
    Value* is_zero = builder.CreateIsNull(division.getOperand(1));
    if (const auto* constant = dyn_cast<Constant>(is_zero); constant && constant->isNullValue())
      return;
    if (is_zero->getType()->isVectorTy())
      is_zero = builder.CreateOrReduce(is_zero);
    enter_branch(builder, is_zero);
    call(builder, offsetof(CheckHooks, divide_by_zero), builder.getVoidTy(),
         item_.add_site({.kind = Kind::division}, division));
  }

  ItemFunction& item_;
  const DataLayout& layout_;
  std::vector<Instruction*> body_;
  Provenance provenance_;
  bool has_fence_;
  DenseMap<Type*, Value*> staging_;
  std::vector<CallInst*> hook_calls_;
};

} // namespace

void instrument(ItemFunction& item) {
  Instrumenter(item).run();
}

} // namespace weft::compiler::check
