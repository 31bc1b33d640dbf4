#include "compiler/cpu/polish.hpp"

#include "artifact/cpu_launch.hpp"
#include "compiler/cpu/ir_tools.hpp"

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

void widen_masks(Function& function, const VectorUnit& unit) {
  if (unit.native_masks)
    return;
  const auto wide_type = [&](Type* mask) {
    const unsigned lanes = cast<FixedVectorType>(mask)->getNumElements();
    return mask->getWithNewBitWidth(std::clamp(unit.register_bytes * 8 / lanes, 8U, 64U));
  };
  SmallVector<Instruction*> masks;
  for (Instruction& instruction : instructions(function))
    if (instruction.getType()->isVectorTy() && instruction.getType()->isIntOrIntVectorTy(1))
      masks.push_back(&instruction);

  IRBuilder<> builder(function.getContext());
  DenseMap<Value*, Value*> wide;
  for (Instruction* mask : masks) {
    if (isa<PHINode>(mask)) {
      wide[mask] = PHINode::Create(wide_type(mask->getType()), 2, "", mask->getIterator());
    } else {
      builder.SetInsertPoint(mask->getNextNode());
      wide[mask] = builder.CreateSExt(mask, wide_type(mask->getType()));
    }
  }
  for (Instruction* mask : masks) {
    if (auto* phi = dyn_cast<PHINode>(mask))
      for (auto [input, block] : zip_equal(phi->incoming_values(), phi->blocks()))
        cast<PHINode>(wide[phi])->addIncoming(
            isa<Constant>(input) ? builder.CreateSExt(input, wide_type(phi->getType()))
                                 : wide[input],
            block);
    for (Use& use : make_early_inc_range(mask->uses())) {
      auto* const user = cast<Instruction>(use.getUser());
      if (isa<PHINode>(user) || (user->getParent() == mask->getParent() && !isa<PHINode>(mask)))
        continue;
      builder.SetInsertPoint(user);
      use.set(builder.CreateIsNeg(wide[mask]));
    }
  }
  run_function_passes(function, "adce");
}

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
