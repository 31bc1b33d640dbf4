#include "compiler/cpu/plan/own_loops.hpp"

#include "compiler/common/pipeline.hpp"
#include "compiler/cpu/ir/ir_tools.hpp"
#include "compiler/cpu/ir/loop_tools.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

/// A loop that is known to be shorter would leave most of its work to the scalar remainder.
constexpr unsigned fewest_trips = 32;

bool walks_along_memory(const Loop& loop, ScalarEvolution& evolution) {
  if (const unsigned trips = evolution.getSmallConstantMaxTripCount(&loop);
      trips != 0 && trips < fewest_trips)
    return false;
  bool walks = false;
  for (BasicBlock* block : loop.blocks())
    for (Instruction& access : *block) {
      Value* const address = getLoadStorePointerOperand(&access);
      if (!address)
        continue;
      const int64_t size = access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
      const std::optional<int64_t> step = step_of(evolution.getSCEV(address), loop, evolution);
      if (!step || (*step != 0 && std::abs(*step) != size))
        return false;
      walks |= *step != 0;
    }
  return walks;
}

/// Zero unless all innermost loops walk along memory.
size_t count_walks(Function& region) {
  LoopTools tools(region);
  SmallVector<Loop*> loops = tools.loops();
  erase_if(loops, [](const Loop* loop) { return !loop->isInnermost(); });
  const auto walks = [&](const Loop* loop) { return walks_along_memory(*loop, tools.evolution()); };
  return all_of(loops, walks) ? loops.size() : 0;
}

size_t count_vector_loops(Function& region) {
  const LoopInfo loops{DominatorTree(region)};
  return count_if(loops.getLoopsInPreorder(), [](const Loop* loop) {
    return loop->isInnermost() && getBooleanLoopAttribute(loop, "llvm.loop.isvectorized") &&
           any_of(*loop->getHeader(), [](auto& each) { return each.getType()->isVectorTy(); });
  });
}

} // namespace

Function* vectorise_own_loops(Function& region, const CpuProfile& profile, TargetMachine& machine,
                              bool forced) {
  Function* const copy = copy_function(region);
  if (const size_t walks = forced ? 1 : count_walks(*copy)) {
    for (Instruction& instruction : instructions(copy))
      instruction.setMetadata(LLVMContext::MD_loop, nullptr);
    copy->addFnAttr("prefer-vector-width", std::to_string(profile.register_bytes * 8));
    run_function_passes(*copy, "loop(indvars),loop-vectorize", &machine);
    if (count_vector_loops(*copy) >= walks)
      return copy;
  }
  copy->eraseFromParent();
  return nullptr;
}

} // namespace weft::compiler::cpu
