#include "compiler/ptx/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

void fence_around(AtomicRMWInst& atomic) {
  const AtomicOrdering order = atomic.getOrdering();
  IRBuilder<> builder(&atomic);
  if (isReleaseOrStronger(order))
    builder.CreateFence(order, atomic.getSyncScopeID());
  builder.SetInsertPoint(atomic.getNextNode());
  if (isAcquireOrStronger(order))
    builder.CreateFence(AtomicOrdering::Acquire, atomic.getSyncScopeID());
  atomic.setOrdering(AtomicOrdering::Monotonic);
}

} // namespace

void order_atomics(Function& function) {
  LLVMContext& context = function.getContext();
  const SyncScope::ID work_group = context.getOrInsertSyncScopeID("workgroup");
  const SyncScope::ID block = context.getOrInsertSyncScopeID("block");
  // Nothing but the card itself uses a kernel's memory while it runs, so no scope is wider.
  const SyncScope::ID device = context.getOrInsertSyncScopeID("device");
  for (Instruction& instruction : instructions(function)) {
    const std::optional<SyncScope::ID> scope = getAtomicSyncScopeID(&instruction);
    if (!scope)
      continue;
    const bool narrow = scope == work_group || scope == block || scope == SyncScope::SingleThread;
    setAtomicSyncScopeID(&instruction, narrow ? block : device);
    if (auto* atomic = dyn_cast<AtomicRMWInst>(&instruction))
      fence_around(*atomic);
  }
}

} // namespace weft::compiler::ptx
