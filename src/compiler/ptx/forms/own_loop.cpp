#include "compiler/ptx/forms/own_loop.hpp"

#include "compiler/common/alias_scopes.hpp"
#include "compiler/common/lowered_kernel.hpp"
#include "compiler/common/primitives.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

/// The accesses are compared in pairs.
constexpr size_t most_accesses = 64;

bool only_informs(const Instruction& instruction) {
  return isa<AssumeInst, NoAliasScopeDeclInst>(instruction) ||
         primitive_of(instruction) == Primitive::claim;
}

std::optional<int64_t> constant_step(const SCEV* value, const Loop& loop,
                                     ScalarEvolution& evolution) {
  const auto* sequence = dyn_cast<SCEVAddRecExpr>(value);
  const auto* step = sequence && sequence->getLoop() == &loop
                         ? dyn_cast<SCEVConstant>(sequence->getStepRecurrence(evolution))
                         : nullptr;
  if (!step || step->getAPInt().getSignificantBits() > 32)
    return std::nullopt;
  return step->getAPInt().getSExtValue();
}

/// No two trips' addresses are nearer than this. A narrow index may wrap, but with an odd step it
/// comes back only after more trips than the loop can have.
uint64_t least_distance(const SCEV* address, const Loop& loop, ScalarEvolution& evolution) {
  if (const std::optional<int64_t> step = constant_step(address, loop, evolution))
    return std::abs(*step);
  if (const auto* sum = dyn_cast<SCEVAddExpr>(address)) {
    SmallVector<const SCEV*> changing(sum->operands());
    erase_if(changing, [&](const SCEV* term) { return evolution.isLoopInvariant(term, &loop); });
    return changing.size() == 1 ? least_distance(changing[0], loop, evolution) : 0;
  }
  if (const auto* product = dyn_cast<SCEVMulExpr>(address)) {
    const auto* scale = dyn_cast<SCEVConstant>(product->getOperand(0));
    if (!scale || product->getNumOperands() != 2 || scale->getAPInt().getSignificantBits() > 16)
      return 0;
    return scale->getAPInt().abs().getZExtValue() *
           std::min<uint64_t>(least_distance(product->getOperand(1), loop, evolution), 1);
  }
  if (!isa<SCEVZeroExtendExpr, SCEVSignExtendExpr>(address))
    return 0;
  const SCEV* const index = cast<SCEVCastExpr>(address)->getOperand();
  const APInt most_trips = evolution.getUnsignedRangeMax(evolution.getBackedgeTakenCount(&loop));
  return constant_step(index, loop, evolution).value_or(0) % 2 != 0 &&
         most_trips.getActiveBits() <= index->getType()->getIntegerBitWidth();
}

/// Whether an access can touch what a store writes only in the same trip.
bool stays_in_its_trip(StoreInst& store, Instruction& access, const Loop& loop,
                       ScalarEvolution& evolution) {
  Value* const other = getLoadStorePointerOperand(&access);
  if (&access != &store &&
      (isa<AllocaInst>(getUnderlyingObject(other)) || !may_alias(store, access)))
    return true;
  if (other->getType() != store.getPointerOperandType())
    return false;
  const SCEV* const address = evolution.getSCEV(store.getPointerOperand());
  const std::optional<APInt> apart =
      evolution.computeConstantDifference(evolution.getSCEV(other), address);
  if (!apart || apart->getSignificantBits() > 32)
    return false;
  const Instruction& higher = apart->isNegative() ? store : access;
  const auto size_of = [&](const Instruction& each) -> uint64_t {
    return store.getDataLayout().getTypeStoreSize(getLoadStoreType(&each));
  };
  return std::max({apart->abs().getZExtValue() + size_of(higher), size_of(store),
                   size_of(access)}) <= least_distance(address, loop, evolution);
}

bool has_separate_trips(OwnLoop& own, ScalarEvolution& evolution) {
  SmallVector<Instruction*> accesses;
  for (BasicBlock* block : own.loop->blocks())
    for (Instruction& instruction : *block) {
      if (isa<LoadInst, StoreInst>(instruction))
        accesses.push_back(&instruction);
      else if (instruction.mayReadOrWriteMemory() && !only_informs(instruction))
        return false;
    }
  for (Instruction* each : accesses) {
    auto* const store = dyn_cast<StoreInst>(each);
    if (!store)
      continue;
    own.stores = true;
    const auto is_separate = [&](Instruction* access) {
      return stays_in_its_trip(*store, *access, *own.loop, evolution);
    };
    if (store->getPointerAddressSpace() != global_space || accesses.size() > most_accesses ||
        !all_of(accesses, is_separate))
      return false;
  }
  return true;
}

bool find_chain(OwnLoop& own, LoopAnalyses& analyses) {
  Loop& loop = *own.loop;
  SmallPtrSet<const Value*, 16> chained(from_range, own.carried);
  SmallSetVector<Instruction*, 4> terms;
  const auto take = [&](Value* value) {
    if (!chained.contains(value) && !loop.isLoopInvariant(value))
      terms.insert(cast<Instruction>(value));
  };
  const auto is_chained = [&](const Value* value) { return chained.contains(value); };
  LoopBlocksRPO blocks(&loop);
  blocks.perform(&analyses.loops);
  for (BasicBlock* block : blocks)
    for (Instruction& instruction : *block) {
      if ((isa<PHINode>(instruction) && block == loop.getHeader()) ||
          none_of(instruction.operand_values(), is_chained))
        continue;
      if (analyses.loops.getLoopFor(block) != &loop ||
          !analyses.dominators.dominates(block, loop.getLoopLatch()) ||
          instruction.mayReadOrWriteMemory() || !isSafeToSpeculativelyExecute(&instruction))
        return false;
      for_each(instruction.operand_values(), take);
      chained.insert(&instruction);
      own.chain.push_back(&instruction);
    }
  for (const PHINode* phi : own.carried)
    take(phi->getIncomingValueForBlock(loop.getLoopLatch()));
  own.terms = terms.takeVector();
  return all_of(own.terms, [](const Instruction* term) {
    const uint64_t bits = term->getType()->getPrimitiveSizeInBits();
    return bits > 0 && bits <= 64;
  });
}

bool leaves_only_carried_values(const OwnLoop& own) {
  const Loop& loop = *own.loop;
  return all_of(loop.getExitBlock()->phis(), [&](const PHINode& result) {
    const Value* const value = result.getIncomingValue(0);
    return loop.isLoopInvariant(value) || any_of(own.carried, [&](const PHINode* phi) {
             return phi->getIncomingValueForBlock(loop.getLoopLatch()) == value;
           });
  });
}

} // namespace

std::optional<OwnLoop> as_own_loop(Loop& loop, LoopAnalyses& analyses) {
  ScalarEvolution& evolution = analyses.evolution;
  if (!loop.isLoopSimplifyForm() || loop.getExitingBlock() != loop.getLoopLatch() ||
      !loop.getExitBlock() || !isa<BranchInst>(loop.getLoopLatch()->getTerminator()) ||
      !evolution.hasLoopInvariantBackedgeTakenCount(&loop))
    return std::nullopt;
  OwnLoop own{&loop};
  for (PHINode& phi : loop.getHeader()->phis()) {
    const std::optional<int64_t> step =
        evolution.isSCEVable(phi.getType())
            ? constant_step(evolution.getSCEV(&phi), loop, evolution)
            : std::nullopt;
    if (step)
      own.counters.push_back({&phi, *step});
    else
      own.carried.push_back(&phi);
  }
  if (has_separate_trips(own, evolution) && find_chain(own, analyses) &&
      leaves_only_carried_values(own))
    return own;
  return std::nullopt;
}

bool is_unrepeatable(const Instruction& instruction) {
  return instruction.mayWriteToMemory() && !isa<StoreInst, MemSetInst, MemCpyInst>(instruction) &&
         !instruction.isLifetimeStartOrEnd() && !only_informs(instruction);
}

} // namespace weft::compiler::ptx
