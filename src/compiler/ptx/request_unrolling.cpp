#include "compiler/ptx/passes.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

// In instructions after unrolling.
constexpr uint64_t short_loop = 1200;
constexpr uint64_t loop_that_frees_an_array = 8000;
constexpr uint64_t partly_unrolled_body = 256;
constexpr uint64_t growth_of_kernel = 60'000;

constexpr unsigned most_turns = 8;
/// A thread has 255 registers of 4 bytes.
constexpr uint64_t largest_array_in_registers = 768;

bool takes_time(const Instruction& instruction) {
  return !isa<PHINode, ExtractElementInst, InsertElementInst, ShuffleVectorInst>(instruction);
}

bool indexes_small_array(const Loop& loop) {
  for (const BasicBlock* block : loop.blocks())
    for (const Instruction& instruction : *block) {
      const Value* pointer = getLoadStorePointerOperand(&instruction);
      if (!pointer || loop.isLoopInvariant(pointer))
        continue;
      const auto* array = dyn_cast<AllocaInst>(getUnderlyingObject(pointer));
      const auto size = array ? array->getAllocationSize(array->getDataLayout()) : std::nullopt;
      if (size && *size <= largest_array_in_registers)
        return true;
    }
  return false;
}

/// Unrolling such a loop lets the loads of several turns be in flight together.
bool is_straight_and_loads(const Loop& loop) {
  if (!loop.isInnermost() || loop.getNumBlocks() != 1)
    return false;
  const BasicBlock& body = *loop.getHeader();
  const auto is_convergent = [](const Instruction& instruction) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    return call && call->isConvergent();
  };
  return any_of(body, IsaPred<LoadInst>) && none_of(body, is_convergent);
}

void add_property(Loop& loop, StringRef name) {
  LLVMContext& context = loop.getHeader()->getContext();
  loop.setLoopID(makePostTransformationMetadata(
      context, loop.getLoopID(), {}, {MDNode::get(context, MDString::get(context, name))}));
}

class Unrolling {
public:
  Unrolling(LoopInfo& loops, ScalarEvolution& evolution) : loops_(loops), evolution_(evolution) {}

  /// Returns the size that the loop will have.
  uint64_t request(Loop& loop) {
    uint64_t size = 0;
    for (Loop* inner : loop)
      size += request(*inner);
    for (const BasicBlock* block : loop.blocks())
      if (loops_.getLoopFor(block) == &loop)
        size += count_if(*block, takes_time);
    if (hasUnrollTransformation(&loop) != TM_Unspecified)
      return size;

    const uint64_t turns = evolution_.getSmallConstantTripCount(&loop);
    const uint64_t limit = indexes_small_array(loop) ? loop_that_frees_an_array : short_loop;
    if (turns && turns * size <= std::min(limit, budget_)) {
      add_property(loop, "llvm.loop.unroll.full");
      budget_ -= (turns - 1) * size;
      return turns * size;
    }
    const uint64_t count = std::min<uint64_t>(most_turns, bit_floor(partly_unrolled_body / size));
    if (count > 1 && is_straight_and_loads(loop) &&
        evolution_.hasLoopInvariantBackedgeTakenCount(&loop)) {
      addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", count);
      return count * size;
    }
    return size;
  }

private:
  LoopInfo& loops_;
  ScalarEvolution& evolution_;
  uint64_t budget_ = growth_of_kernel;
};

} // namespace

void request_unrolling(Function& function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  AssumptionCache assumptions(function);
  const TargetLibraryInfoImpl no_library(function.getParent()->getTargetTriple());
  TargetLibraryInfo library(no_library);
  ScalarEvolution evolution(function, library, assumptions, dominators, loops);
  Unrolling unrolling(loops, evolution);
  for (Loop* loop : loops)
    unrolling.request(*loop);
}

} // namespace weft::compiler::ptx
