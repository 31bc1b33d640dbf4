#pragma once

#include "compiler/ptx/loop_analyses.hpp"

#include <optional>

namespace weft::compiler::ptx {

/// A loop whose trips can run side by side, but for a chain of plain arithmetic.
///
/// Its number of trips is known at its start, and it leaves only at its end. Each phi is a counter
/// or is carried. Nothing but the chain depends on a carried phi, and only what those phis get
/// leaves the loop. No trip touches bytes that another one stores, and none stores to private
/// memory.
struct OwnLoop {
  struct Counter {
    llvm::PHINode* phi;
    int64_t step;
  };

  llvm::Loop* loop;
  llvm::SmallVector<Counter> counters{};
  llvm::SmallVector<llvm::PHINode*> carried{};
  llvm::SmallVector<llvm::Instruction*>
      chain{}; ///< In order; it runs in every trip and cannot trap
  /// The rest of the loop's values that the chain and the carried phis take. Each has up to 64
  /// bits.
  llvm::SmallVector<llvm::Instruction*> terms{};
  bool stores = false;
};

/// The loop must be in LCSSA form.
std::optional<OwnLoop> as_own_loop(llvm::Loop& loop, LoopAnalyses& analyses);

/// Whether it has an effect that would show if several lanes ran it, other than a plain store.
bool is_unrepeatable(const llvm::Instruction& instruction);

} // namespace weft::compiler::ptx
