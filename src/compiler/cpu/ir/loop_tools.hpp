#pragma once

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>

namespace weft::compiler::cpu {

/// The analyses that LLVM's unroller needs. Making them puts the loops in simplified, closed form.
class LoopTools {
public:
  explicit LoopTools(llvm::Function& function);

  /// Inner loops come before those around them.
  llvm::SmallVector<llvm::Loop*> loops() const;
  llvm::ScalarEvolution& evolution() { return evolution_; }
  /// Makes `count` copies of the body; with a remainder loop, unless that is the number of trips.
  bool unroll(llvm::Loop& loop, unsigned count, bool with_remainder);

private:
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  llvm::AssumptionCache assumptions_;
  llvm::TargetLibraryInfoImpl library_description_;
  llvm::TargetLibraryInfo library_;
  llvm::ScalarEvolution evolution_;
};

/// The bytes by which an address or an index grows in each trip, supposing that nothing wraps.
std::optional<int64_t> step_of(const llvm::SCEV* value, const llvm::Loop& loop,
                               llvm::ScalarEvolution& evolution);

/// Instructions, without phis and branches.
uint64_t loop_size(const llvm::Loop& loop);

} // namespace weft::compiler::cpu
