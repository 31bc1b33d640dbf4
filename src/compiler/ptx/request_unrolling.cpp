#include "compiler/ptx/loop_analyses.hpp"
#include "compiler/ptx/passes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

// In instructions after unrolling.
constexpr uint64_t short_loop = 1200;
constexpr uint64_t loop_that_frees_an_array = 8000;
constexpr uint64_t partly_unrolled_body = 256;
constexpr uint64_t deeply_unrolled_body = 640;
constexpr uint64_t tiny_body = 12;
constexpr uint64_t long_body = 48;
constexpr uint64_t growth_of_kernel = 60'000;

/// A thread has 255 registers of 4 bytes.
constexpr uint64_t largest_array_in_registers = 768;

bool takes_time(const Instruction& instruction) {
  return !isa<PHINode, ExtractElementInst, InsertElementInst, ShuffleVectorInst>(instruction);
}

/// An array counts as small if the loop's `turns` reach only a small part of it. The pointer may
/// be one of several arrays.
bool indexes_small_array(const Loop& loop, uint64_t turns) {
  for (const BasicBlock* block : loop.blocks())
    for (const Instruction& access : *block) {
      const Value* pointer = getLoadStorePointerOperand(&access);
      if (!pointer || loop.isLoopInvariant(pointer))
        continue;
      const DataLayout& layout = access.getDataLayout();
      const uint64_t reached = turns * layout.getTypeStoreSize(getLoadStoreType(&access));
      const auto is_small_array = [&](const Value* object) {
        const auto* array = dyn_cast<AllocaInst>(object);
        const auto size = array ? array->getAllocationSize(layout) : std::nullopt;
        return size && std::min<uint64_t>(*size, 2 * reached) <= largest_array_in_registers;
      };
      SmallVector<const Value*> objects;
      getUnderlyingObjects(pointer, objects);
      if (all_of(objects, is_small_array))
        return true;
    }
  return false;
}

/// Whether two private arrays change places in each turn. In two turns, each keeps its own.
bool swaps_arrays(const Loop& loop) {
  const BasicBlock* const latch = loop.getLoopLatch();
  const auto next = [&](const Value* value) -> const Value* {
    const auto* phi = dyn_cast<PHINode>(value);
    return phi && phi->getParent() == loop.getHeader() ? phi->getIncomingValueForBlock(latch)
                                                       : nullptr;
  };
  return latch && any_of(loop.getHeader()->phis(), [&](const PHINode& phi) {
           return next(next(&phi)) == &phi && any_of(phi.incoming_values(), [](const Value* start) {
                    return isa<AllocaInst>(start->stripPointerCasts());
                  });
         });
}

/// How many turns of a loop of that size to run as one. Their loads are then in flight together.
uint64_t turns_at_once(const Loop& loop, uint64_t size, bool is_deep) {
  const auto has = [&](auto predicate) {
    return any_of(loop.blocks(),
                  [&](const BasicBlock* block) { return any_of(*block, predicate); });
  };
  const auto is_convergent = [](const Instruction& instruction) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    return call && call->isConvergent();
  };
  if (!loop.isInnermost() || has(is_convergent))
    return 1;
  const bool streams = loop.getNumBlocks() == 1 && has(IsaPred<LoadInst>);
  const uint64_t most = !streams ? 4 : is_deep ? 64 : size <= tiny_body ? 16 : 8;
  return std::min(most, bit_floor((is_deep ? deeply_unrolled_body : partly_unrolled_body) / size));
}

void add_property(Loop& loop, StringRef name) {
  LLVMContext& context = loop.getHeader()->getContext();
  loop.setLoopID(makePostTransformationMetadata(
      context, loop.getLoopID(), {}, {MDNode::get(context, MDString::get(context, name))}));
}

class Unrolling {
public:
  Unrolling(Function& function, Depth depth)
      : function_(function), analyses_(function), depth_(depth) {}

  uint64_t run() {
    uint64_t size = 0;
    for (Loop* loop : loops_)
      size += request(*loop);
    for (const BasicBlock& block : function_)
      if (!loops_.getLoopFor(&block))
        size += count_if(block, takes_time);
    return size;
  }

private:
  /// Returns the size that the loop will have.
  uint64_t request(Loop& loop) {
    uint64_t size = 0;
    for (Loop* inner : loop)
      size += request(*inner);
    for (const BasicBlock* block : loop.blocks())
      if (loops_.getLoopFor(block) == &loop)
        size += count_if(*block, takes_time);
    const uint64_t turns = evolution_.getSmallConstantTripCount(&loop);
    if (getBooleanLoopAttribute(&loop, "llvm.loop.unroll.full") ||
        getBooleanLoopAttribute(&loop, "llvm.loop.unroll.enable"))
      return std::max<uint64_t>(turns, 1) * size;
    if (hasUnrollTransformation(&loop) != TM_Unspecified)
      return size;

    if (swaps_arrays(loop) && (turns == 0 || turns * size > short_loop) &&
        2 * size <= loop_that_frees_an_array) {
      addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", 2);
      return 2 * size;
    }
    // Merged work-items gain nothing by unrolling a long body, and each would need a copy.
    const bool stays_rolled =
        depth_ == Depth::whole_loops && loop.isInnermost() && size > long_body;
    const uint64_t limit = indexes_small_array(loop, turns) ? loop_that_frees_an_array
                           : stays_rolled                   ? partly_unrolled_body
                                                            : short_loop;
    if (turns && turns * size <= std::min(limit, budget_)) {
      add_property(loop, "llvm.loop.unroll.full");
      budget_ -= (turns - 1) * size;
      return turns * size;
    }
    const uint64_t count = turns_at_once(loop, size, depth_ == Depth::deep);
    if (depth_ != Depth::whole_loops && count > 1 &&
        evolution_.hasLoopInvariantBackedgeTakenCount(&loop)) {
      addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", count);
      return count * size;
    }
    return size;
  }

  Function& function_;
  LoopAnalyses analyses_;
  LoopInfo& loops_ = analyses_.loops;
  ScalarEvolution& evolution_ = analyses_.evolution;
  Depth depth_;
  uint64_t budget_ = growth_of_kernel;
};

} // namespace

uint64_t request_unrolling(Function& function, Depth depth) {
  return Unrolling(function, depth).run();
}

} // namespace weft::compiler::ptx
