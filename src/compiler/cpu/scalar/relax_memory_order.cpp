#include "compiler/common/lowered_kernel.hpp"
#include "compiler/cpu/scalar/scalar_passes.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

template <class Access>
void make_plain_if_local(Access& access) {
  if (access.getPointerAddressSpace() != local_space)
    return;
  access.setVolatile(false);
  access.setAtomic(AtomicOrdering::NotAtomic);
}

template <class Atomic>
void narrow_if_local(Atomic& atomic) {
  atomic.setVolatile(false);
  if (atomic.getPointerAddressSpace() == local_space)
    atomic.setSyncScopeID(SyncScope::SingleThread);
}

/// Kernels for GPUs keep a compiler from recomputing an index in this way. A constant or a counter
/// stays volatile, since that is how a program asks for a loop that takes time.
void make_plain_if_set_once(AllocaInst& variable) {
  unsigned stores = 0;
  for (const User* user : variable.users()) {
    const auto* store = dyn_cast<StoreInst>(user);
    if (store ? isa<Constant, AllocaInst>(store->getValueOperand()) || ++stores > 1
              : !isa<LoadInst, LifetimeIntrinsic>(user))
      return;
  }
  for (User* user : variable.users())
    if (auto* load = dyn_cast<LoadInst>(user))
      load->setVolatile(false);
    else if (auto* store = dyn_cast<StoreInst>(user))
      store->setVolatile(false);
}

} // namespace

void relax_memory_order(Function& function) {
  LLVMContext& context = function.getContext();
  const SyncScope::ID group_scope = context.getOrInsertSyncScopeID("workgroup");
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (auto* load = dyn_cast<LoadInst>(&instruction)) {
      if (load->getPointerAddressSpace() == constant_space && load->isSimple())
        load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(context, {}));
    } else if (auto* store = dyn_cast<StoreInst>(&instruction)) {
      make_plain_if_local(*store);
    } else if (auto* variable = dyn_cast<AllocaInst>(&instruction)) {
      make_plain_if_set_once(*variable);
    } else if (auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
      narrow_if_local(*update);
    } else if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
      narrow_if_local(*exchange);
    } else if (auto* fence = dyn_cast<FenceInst>(&instruction);
               fence && fence->getSyncScopeID() == group_scope) {
      fence->setSyncScopeID(SyncScope::SingleThread);
    }
  }
}

void relax_local_loads(Function& region) {
  for (Instruction& instruction : instructions(region))
    if (auto* load = dyn_cast<LoadInst>(&instruction))
      make_plain_if_local(*load);
}

} // namespace weft::compiler::cpu
