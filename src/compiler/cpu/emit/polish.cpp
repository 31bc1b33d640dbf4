#include "compiler/cpu/emit/polish.hpp"

#include "artifact/cpu_launch.hpp"
#include "compiler/common/pipeline.hpp"
#include "compiler/cpu/widen/widen.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

void describe(Function& entry, const VectorUnit& unit, uint64_t argument_bytes) {
  entry.setDoesNotThrow();
  entry.setUWTableKind(UWTableKind::Async);
  entry.addFnAttr("no-builtins");
  entry.addFnAttr("probe-stack", "inline-asm");
  entry.addFnAttr("prefer-vector-width", std::to_string(unit.register_bytes * 8));
  entry.addFnAttr("min-legal-vector-width", std::to_string(unit.register_bytes * 8));
  for (Argument& argument : entry.args())
    argument.addAttr(Attribute::NoAlias);
  entry.addDereferenceableParamAttr(0, sizeof(CpuLaunch));
  if (argument_bytes)
    entry.addDereferenceableParamAttr(1, argument_bytes);
}

void lower_single_thread_atomics(Function& entry) {
  for (Instruction& instruction : make_early_inc_range(instructions(entry))) {
    if (!instruction.isAtomic() || getAtomicSyncScopeID(&instruction) != SyncScope::SingleThread)
      continue;
    if (auto* update = dyn_cast<AtomicRMWInst>(&instruction))
      lowerAtomicRMWInst(update);
    else if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
      lowerAtomicCmpXchgInst(exchange);
  }
}

/// Memory that the application supplies may be less aligned than its type, and still must not
/// fault.
void forget_alignment(Function& entry) {
  for (Instruction& instruction : instructions(entry))
    if (isa<LoadInst, StoreInst>(instruction) && !instruction.isAtomic() &&
        !instruction.hasMetadata(LLVMContext::MD_nontemporal))
      setLoadStoreAlignment(&instruction, Align(1));
}

} // namespace

void polish(Function& entry, const VectorUnit& unit, uint64_t argument_bytes) {
  describe(entry, unit, argument_bytes);
  lower_single_thread_atomics(entry);
  run_function_passes(
      entry,
      "sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,jump-threading,loop-mssa(licm),"
      "early-cse<memssa>,adce,simplifycfg");
  widen_masks(entry, unit);
  forget_alignment(entry);
}

} // namespace weft::compiler::cpu
