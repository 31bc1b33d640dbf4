#include "compiler/cpu/plan/choose_tier.hpp"

#include "compiler/common/call_graph.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

/// The instructions that quick code runs in about a third of a millisecond.
constexpr double short_launch = 1'000'000;
/// And in a tenth of the time that the best code takes to make, for each instruction of a kernel.
constexpr double short_beside_compile = 20'000;
/// The best code of a shorter kernel is made almost as soon.
constexpr size_t least_instructions = 40;
constexpr double assumed_trips = 32;

class Work {
public:
  /// For one work-item.
  double of(Function& function) {
    if (const auto known = known_.find(&function); known != known_.end())
      return known->second;
    DominatorTree dominators(function);
    LoopInfo loops(dominators);
    AssumptionCache assumptions(function);
    const TargetLibraryInfoImpl description(function.getParent()->getTargetTriple());
    TargetLibraryInfo library(description);
    ScalarEvolution evolution(function, library, assumptions, dominators, loops);

    DenseMap<const Loop*, double> rates{{nullptr, 1}};
    for (const Loop* loop : loops.getLoopsInPreorder()) {
      const unsigned trips = evolution.getSmallConstantTripCount(loop);
      has_unknown_loop |= trips == 0;
      rates[loop] = rates.lookup(loop->getParentLoop()) * (trips != 0 ? trips : assumed_trips);
    }
    double work = 0;
    for (BasicBlock& block : function)
      for (Instruction& instruction : block) {
        Function* const helper = helper_of(instruction);
        work += rates.lookup(loops.getLoopFor(&block)) * (helper ? of(*helper) : 1);
        ++instructions;
      }
    return known_[&function] = work;
  }

  size_t instructions = 0;
  bool has_unknown_loop = false;

private:
  DenseMap<const Function*, double> known_;
};

} // namespace

QuickTier judge_quick_tier(Function& item) {
  Work work;
  const double for_one = work.of(item);
  if (work.instructions < least_instructions)
    return {};
  const double allowed =
      std::max(short_launch, short_beside_compile * static_cast<double>(work.instructions));
  return {static_cast<uint64_t>(allowed / for_one), work.has_unknown_loop};
}

} // namespace weft::compiler::cpu
