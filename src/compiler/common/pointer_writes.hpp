#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Argument.h>

namespace weft::compiler {

/// Tells whether a function may change memory through a pointer parameter. `const` in the source
/// proves nothing, since it can be cast away. Sharp only once variables are in registers.
class PointerWrites {
public:
  bool may_write(const llvm::Argument& pointer);

private:
  bool follow(const llvm::Argument& pointer);

  llvm::DenseMap<const llvm::Argument*, bool> known_;
};

} // namespace weft::compiler
