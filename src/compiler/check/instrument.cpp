#include "compiler/check/instrument.hpp"

#include "compiler/check/accesses.hpp"
#include "compiler/check/mark_indices.hpp"
#include "compiler/check/provenance.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler::check {

using namespace llvm;

namespace {

using Kind = CheckSite::Kind;

class Instrumenter {
public:
  explicit Instrumenter(ItemFunction& item)
      : item_(item), body_(item.body()),
        provenance_(item.function(), std::bind_front(&ItemFunction::object_at, &item)),
        has_fence_(any_of(body_, IsaPred<FenceInst>)) {
    item.info().compares_and_swaps = any_of(body_, IsaPred<AtomicCmpXchgInst>);
  }

  void run(ArrayRef<PrivateRead> private_reads) {
    for (const PrivateRead& read : private_reads)
      check(read);
    for (Instruction* instruction : body_) {
      const SmallVector<Access, 2> accesses = accesses_of(*instruction);
      // The address of a bad access must still be the one that the source computes.
      instruction->dropPoisonGeneratingAnnotations();
      instruction->dropUnknownNonDebugMetadata();
      if (const std::optional<IndexMark> mark = as_index_mark(*instruction))
        check(*mark);
      else if (accesses.empty())
        check_divisor(*instruction);
      else if (all_of(accesses, [&](const Access& access) { return is_plainly_fine(access); }))
        continue;
      else if (accesses.front().is_block)
        replace_block(accesses);
      else if (accesses.front().kind == Kind::write)
        replace_store(accesses.front());
      else
        redirect(accesses.front());
    }
    for (CallInst* hook_call : hook_calls_)
      item_.stop_if_asked(*hook_call);
  }

private:
  bool is_plainly_fine(const Access& access) const {
    return lies_plainly_within(access, [&](const Value* start) -> uint64_t {
      const CheckVariable* const variable = item_.variable(item_.object_at(start));
      return !variable || variable->space == MemorySpace::local ||
                     (access.kind != Kind::read && variable->space == MemorySpace::constant)
                 ? 0
                 : variable->size;
    });
  }

  Value* add_site(const Access& access) {
    const Instruction& instruction = access.instruction();
    // OpenCL 1.2 has only relaxed atomics, so its locks and flags rely on fences, or on nothing.
    const bool acquires =
        access.acquires || (has_fence_ && instruction.isAtomic() && !instruction.use_empty());
    return item_.add_site(
        {access.kind, acquires, access.is_block ? 0 : static_cast<uint32_t>(access.size()),
         static_cast<uint32_t>(std::min(access.alignment.value(), max_alignment))},
        instruction);
  }

  Value* call(IRBuilder<>& builder, size_t hook, Type* result, ArrayRef<Value*> arguments) {
    CallInst* const made = item_.call_hook(builder, hook, result, arguments);
    hook_calls_.push_back(made);
    return made;
  }

  void redirect(const Access& access) {
    Instruction& instruction = access.instruction();
    Value* const pointer = *access.pointer;
    IRBuilder<> builder(&instruction);
    access.pointer->set(call(builder, offsetof(CheckHooks, access), pointer->getType(),
                             {add_site(access), provenance_.of(pointer), pointer}));
    if (!instruction.isAtomic())
      setLoadStoreAlignment(&instruction, Align(1));
  }

  void replace_store(const Access& access) {
    auto& store = cast<StoreInst>(access.instruction());
    Value* const pointer = *access.pointer;
    Type* const type = store.getValueOperand()->getType();
    Value*& staging = staging_[type];
    if (!staging)
      staging = IRBuilder<>(item_.end_of_setup()).CreateAlloca(type);
    IRBuilder<> builder(&store);
    builder.CreateStore(store.getValueOperand(), staging);
    call(builder, offsetof(CheckHooks, store), builder.getVoidTy(),
         {add_site(access), provenance_.of(pointer), pointer, staging});
    store.eraseFromParent();
  }

  void replace_block(ArrayRef<Access> accesses) {
    Instruction& block = accesses.front().instruction();
    Value* const to = *accesses.front().pointer;
    IRBuilder<> builder(&block);
    Value* const size = builder.CreateZExt(accesses.front().length, builder.getInt64Ty());
    Value* const site = add_site(accesses.front());
    if (accesses.size() == 2) {
      add_site(accesses.back());
      Value* const from = *accesses.back().pointer;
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

  void check(const PrivateRead& read) {
    IRBuilder<> builder(read.is_written->getNextNode());
    builder.SetCurrentDebugLocation(read.is_written->getDebugLoc());
    enter_branch(builder, builder.CreateNot(read.is_written));
    call(builder, offsetof(CheckHooks, read_unwritten), builder.getVoidTy(),
         {item_.add_site({.size = read.size}, *read.is_written), provenance_.of(read.pointer),
          read.pointer});
  }

  void check(const IndexMark& mark) {
    IRBuilder<> builder(mark.call);
    Value* const length = builder.getInt64(mark.length);
    enter_branch(builder, builder.CreateICmpUGE(mark.index, length));
    call(builder, offsetof(CheckHooks, leave_array), builder.getVoidTy(),
         {item_.add_site({.kind = mark.kind, .size = mark.size}, *mark.call),
          provenance_.of(mark.pointer), mark.pointer, mark.index, length});
    mark.call->eraseFromParent();
  }

  void check_divisor(Instruction& division) {
    IRBuilder<> builder(&division);
    Value* const is_zero = divides_by_zero(builder, division);
    if (!is_zero)
      return;
    enter_branch(builder, is_zero);
    call(builder, offsetof(CheckHooks, divide_by_zero), builder.getVoidTy(),
         item_.add_site({.kind = Kind::division}, division));
  }

  ItemFunction& item_;
  std::vector<Instruction*> body_;
  Provenance provenance_;
  bool has_fence_;
  DenseMap<Type*, Value*> staging_;
  std::vector<CallInst*> hook_calls_;
};

} // namespace

void instrument(ItemFunction& item, ArrayRef<PrivateRead> private_reads) {
  Instrumenter(item).run(private_reads);
}

} // namespace weft::compiler::check
