#include "compiler/cpu/ir/item.hpp"
#include "compiler/cpu/ir/loop_tools.hpp"
#include "compiler/cpu/scalar/scalar_passes.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

/// Whether a few steps of arithmetic make `value` from values for which `is_leaf` holds and
/// constants.
bool is_made_from(const Value* value, function_ref<bool(const Value*)> is_leaf,
                  unsigned depth = 4) {
  if (isa<Constant>(value) || is_leaf(value))
    return true;
  return depth > 0 && isa<BinaryOperator, CastInst>(value) &&
         all_of(cast<User>(value)->operands(),
                [&](const Value* operand) { return is_made_from(operand, is_leaf, depth - 1); });
}

/// A private array of up to this many bytes is worth keeping in registers.
constexpr uint64_t largest_promoted_array = 640;

/// Whether all accesses to the array, however roomy it is, stay in so few of its bytes.
bool is_used_sparingly(AllocaInst& array, ScalarEvolution& evolution) {
  if (array.getAllocationSize(array.getDataLayout()).value_or(TypeSize::getFixed(0)) <=
      largest_promoted_array)
    return true;
  SmallVector<User*> pending(array.users());
  while (!pending.empty()) {
    auto* const user = cast<Instruction>(pending.pop_back_val());
    if (isa<GetElementPtrInst>(user)) {
      append_range(pending, user->users());
    } else if (!user->isLifetimeStartOrEnd()) {
      Value* const address = getLoadStorePointerOperand(user);
      if (!address || getUnderlyingObject(address) != &array)
        return false;
      const SCEV* const offset = evolution.removePointerBase(evolution.getSCEV(address));
      if (SCEVExprContains(offset, IsaPred<SCEVUnknown>) ||
          evolution.getUnsignedRangeMax(offset).uge(largest_promoted_array))
        return false;
    }
  }
  return true;
}

using Arrays = SmallPtrSet<const Value*, 8>;

/// The most instructions that the loop may grow to.
unsigned size_budget(const Loop& loop, const Arrays& small_arrays) {
  const auto is_counter = [&](const Value* value) {
    return isa<PHINode>(value) && cast<PHINode>(value)->getParent() == loop.getHeader();
  };
  const auto is_id = [](const Value* value) { return isa<Argument>(value); };

  const auto is_near_id = [&](const Value* value) {
    return !is_made_from(value, is_counter) && !is_made_from(value, is_id) &&
           is_made_from(value, [&](const Value* leaf) { return is_id(leaf) || is_counter(leaf); });
  };

  bool indexes_small_array = false, has_barrier = false, splits_ids = false, tests_edges = false;
  for (const BasicBlock* block : loop.blocks()) {
    for (const Instruction& instruction : *block) {
      has_barrier |= special_call(instruction) == Special::barrier;
      if (const Value* address = getLoadStorePointerOperand(&instruction);
          address && !loop.isLoopInvariant(address->stripInBoundsConstantOffsets()))
        indexes_small_array |= small_arrays.contains(getUnderlyingObject(address));
      if (isa<ICmpInst, MinMaxIntrinsic>(instruction))
        tests_edges |= is_near_id(instruction.getOperand(0));
      if (instruction.isBitwiseLogicOp() || instruction.isIntDivRem() ||
          instruction.getOpcode() == Instruction::LShr)
        for (const unsigned side : {0, 1}) {
          const Value *id = instruction.getOperand(side), *other = instruction.getOperand(1 - side);
          splits_ids |= !isa<Constant>(id) && !isa<Constant>(other) && is_made_from(id, is_id) &&
                        is_made_from(other, is_counter);
        }
    }
  }
  const TransformationMode pragma = hasUnrollTransformation(&loop);
  if (pragma & TM_Disable)
    return 0;
  if (has_barrier)
    return splits_ids ? 1000 : 0;
  if (indexes_small_array)
    return loop.isInnermost() ? 4000 : 1000;
  if (!loop.isInnermost())
    return 0;
  // The interior of a stencil is found only if each tap has a test of its own.
  return pragma == TM_ForcedByUser || tests_edges ? 1000 : 400;
}

} // namespace

bool unroll_loops(Function& function) {
  LoopTools tools(function);
  Arrays small_arrays;
  for (Instruction& instruction : function.front())
    if (auto* array = dyn_cast<AllocaInst>(&instruction);
        array && is_used_sparingly(*array, tools.evolution()))
      small_arrays.insert(array);
  bool changed = false;
  for (Loop* loop : tools.loops()) {
    const BasicBlock* const latch = loop->getLoopLatch();
    const unsigned trips = latch && loop->isLoopExiting(latch)
                               ? tools.evolution().getSmallConstantTripCount(loop, latch)
                               : 0;
    if (trips != 0 && trips <= 160 && loop_size(*loop) * trips <= size_budget(*loop, small_arrays))
      changed |= tools.unroll(*loop, trips, false);
  }
  return changed;
}

} // namespace weft::compiler::cpu
