#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/IRBuilder.h>

namespace weft::compiler::cpu {

/// A test at the start of a region, which declines unless every lane meets every condition.
class Precheck {
public:
  explicit Precheck(llvm::Function& region);

  /// Whether the value follows from the parameters alone.
  bool can_hoist(const llvm::Value* value, unsigned depth = 0);
  /// Returns a builder at a place where the value is now available.
  llvm::IRBuilder<>& hoist(llvm::Value* value);
  void require(llvm::Value* condition, bool expected);
  /// Returns whether there is any condition.
  bool finish();

private:
  llvm::Function& region_;
  llvm::BasicBlock& body_;
  llvm::IRBuilder<> builder_;
  llvm::Value* holds_;
  llvm::DenseMap<const llvm::Value*, bool> hoistable_;
};

/// The integers that addresses are computed from.
llvm::DenseSet<const llvm::Value*> find_indices(llvm::Function& region);

} // namespace weft::compiler::cpu
