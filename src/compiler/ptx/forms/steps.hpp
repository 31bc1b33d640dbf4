#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Function.h>

namespace weft::compiler::ptx {

/// By how much each integer and address probably changes when some values take a step. Only speed
/// depends on it, so it sees through clamps, remainders and choices, and takes no step to come
/// through a float.
///
/// With a step of 1 for `x`, the floats at `p[y * n + clamp(x, 0, n)]` have a step of 4 bytes, and
/// those at `p[x * n + y]` or `p[index[x]]` are far apart.
class Steps {
public:
  using Seeds = llvm::DenseMap<const llvm::Value*, int64_t>;

  static constexpr int64_t far = 1 << 20;

  Steps(llvm::Function& function, Seeds seeds);
  /// Between neighbours along a dimension of the range.
  static Steps along(llvm::Function& function, unsigned dimension);

  /// In bytes, whichever the direction, for a load or a store of global memory; otherwise zero.
  int64_t of_access(const llvm::Instruction& instruction) const;

private:
  int64_t derive(const llvm::Instruction& instruction) const;

  Seeds steps_;
};

} // namespace weft::compiler::ptx
