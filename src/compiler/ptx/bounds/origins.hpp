#pragma once

#include "artifact/card_bounds.hpp"
#include "compiler/common/lowered_kernel.hpp"

#include <llvm/IR/IRBuilder.h>

#include <map>

namespace weft::compiler::ptx {

/// Where in which object each pointer of a kernel points, as integers beside it. No address is
/// looked at, so variables can still go into registers. `p + i` has p's object and size, and p's
/// offset plus 4i; a phi or a select of pointers gets one of each. A pointer that has been through
/// memory or an integer has no origin, unless an argument holds it.
class Origins {
public:
  struct Origin {
    llvm::Value* object; ///< All are i64
    llvm::Value* offset;
    llvm::Value* size;
  };

  Origins(const LoweredKernel& kernel, std::vector<BoundedObject>& objects)
      : kernel_(kernel), objects_(objects) {}

  /// Whether it has an origin. If so, its variables are made at least so aligned, and an access is
  /// then aligned if its offset is.
  bool trace(llvm::Value* pointer, llvm::Align alignment);
  /// For one that has. The values are available wherever the pointer is.
  Origin of(llvm::Value* pointer);

  /// Stand-ins for the two arguments of each object that the host measures.
  llvm::ArrayRef<llvm::Instruction*> measures() const { return measures_; }

private:
  std::optional<BoundedObject> describe(llvm::Value* root) const;
  std::optional<BoundedObject> describe_held(llvm::Value* root) const;
  Origin start(llvm::Value* root);
  Origin derive(llvm::Value* pointer);

  const LoweredKernel& kernel_;
  std::vector<BoundedObject>& objects_;
  llvm::DenseMap<llvm::Value*, Origin> known_;
  std::map<std::pair<uint32_t, uint32_t>, Origin> measured_; ///< By argument and offset
  llvm::SmallVector<llvm::Instruction*> measures_;
};

/// An instruction at the function's start that is to be replaced by an argument.
llvm::Instruction* stand_in(llvm::Function& function, llvm::Type* type);
/// Each that a pointer may have been derived from.
llvm::SmallVector<llvm::Value*> roots_of(llvm::Value* pointer);

} // namespace weft::compiler::ptx
