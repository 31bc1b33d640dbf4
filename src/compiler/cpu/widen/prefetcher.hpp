#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/IRBuilder.h>

namespace weft::compiler::cpu {

/// Fetches what later steps will touch: the memory after that of this step's lanes. The processor's
/// own prefetcher falls behind when there is much to compute, or when there are many streams.
class Prefetcher {
public:
  Prefetcher(llvm::Function& region, llvm::IRBuilderBase& builder, int64_t distance);

  /// Told of each widened `access` of the region that covers `bytes` from `first` on.
  void follow(const llvm::Instruction& access, llvm::Value* first, int64_t bytes);

private:
  llvm::IRBuilderBase& builder_;
  int64_t distance_; ///< In bytes; zero turns it off

  llvm::CycleInfo cycles_;
  llvm::DenseSet<std::pair<const llvm::Value*, int64_t>> streams_;
};

} // namespace weft::compiler::cpu
