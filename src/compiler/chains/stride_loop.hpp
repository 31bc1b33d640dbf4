#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Instructions.h>

#include <optional>

namespace weft::compiler::chains {

/// A loop that tests a counter first, and adds to it last.
struct CountedLoop {
  llvm::PHINode* counter;
  llvm::Value* start;
  llvm::Value* step;
  llvm::ICmpInst*
      test; ///< The loop goes on while it holds. Its left side is the counter, perhaps extended
};

std::optional<CountedLoop> as_counted(llvm::PHINode& counter, const llvm::Loop& loop);

/// The loop that reach.hpp calls a StrideLoop. If `start` is the global id and `step` the global
/// size, the launch makes one trip for each index below the bound. A trip cannot tell which
/// work-item makes it, since the ids and sizes flow only into `start` and `step`. No other value
/// is carried round the loop, and nothing is stored outside it.
std::optional<CountedLoop> find_stride_loop(llvm::Function& kernel, const llvm::LoopInfo& loops);

/// Makes each work-item take the one trip whose index is its global id. Throws CompileError if
/// there is no such loop.
///
///     for (i = id; i < n; i += size) z[i] = x[i];    becomes    if (id < n) z[id] = x[id];
void take_one_trip(llvm::Function& kernel);

} // namespace weft::compiler::chains
