#pragma once

#include "artifact/ptx_form.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Function.h>

namespace weft::compiler::ptx {

/// Finds the instructions that may differ between groups that are adjacent along some dimensions,
/// for the same work-item. It follows data only: the caller removes the branches that differ.
///
/// A local variable differs if anything that differs is stored in it, or if the address does. A
/// load from global memory at a common address does not, since groups must not race.
class GroupDependence {
public:
  /// The dimensions are those with a factor above 1.
  GroupDependence(llvm::Function& entry, const Shape3& factors);

  /// Takes account of new instructions.
  void update();

  /// To be called for each instruction that only some of the groups may run.
  void note_conditional(const llvm::Instruction& instruction);

  /// Gives each group its own copy of every local variable, whatever is stored there.
  void separate_locals();

  bool differs(const llvm::Value* value) const { return differing_.contains(value); }

private:
  bool is_source(const llvm::Instruction& instruction) const;
  /// Returns the markers of the variables that this makes differ.
  llvm::SmallVector<const llvm::Instruction*> spoil_locals(const llvm::Instruction& writer);

  llvm::Function& entry_;
  Shape3 factors_;
  llvm::SmallVector<const llvm::Instruction*> locals_;
  llvm::DenseSet<const llvm::Value*> spoiled_locals_;
  llvm::DenseSet<const llvm::Value*> differing_;
};

} // namespace weft::compiler::ptx
