#pragma once

#include <llvm/IR/Function.h>

namespace weft::compiler::cpu {

/// Bounds on the objects that a kernel can reach, in bytes.
struct ObjectSizes {
  uint64_t global = UINT64_MAX; ///< Also for constant memory
  uint64_t frames = UINT64_MAX;
};

/// Writes each address as a sum of terms and one constant, and records what follows from its lying
/// in a small object: that a 32-bit index is far from wrapping. Shapes then stay exact through the
/// index's extension, and gathers can use it as it is.
///
///     p[zext(i - 2)]            (p + bounded(i, 2^29) * 4) - 8
///     p[sext(a) * 8 + sext(b)]  p + bounded(a * 8 + b, 2^29) * 4
///
/// The distance between two addresses in one object is at most its size. If that, with the constant
/// and the terms of small range taken off, fits in 31 bits, then it equals the sign extension of
/// its own low 32 bits, however the terms wrap or cancel on the way. Nothing is claimed of one term
/// among several, which may be huge. An address counts as in the object if it is accessed, or
/// `inbounds`.
void narrow_indices(llvm::Function& region, const ObjectSizes& sizes);

} // namespace weft::compiler::cpu
