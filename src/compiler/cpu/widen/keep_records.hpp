#pragma once

#include <llvm/IR/Function.h>

namespace weft::compiler::cpu {

/// Puts work-items' own short vectors in the lanes: where widened code treats all components of a
/// record alike, it runs in the records' order, and their transpositions go (see
/// transpositions.hpp).
///
///     x, y = to_components(a, b)
///     store to_records(x * k, y * k)          store a * k, b * k
///
/// A transposition only moves elements among N vectors. So it commutes with N copies of one
/// operation that works lane by lane, if each operand is moved in the same way or is the same in
/// all those lanes. Values that enter or leave such a web of operations are transposed at its edge,
/// and a web is changed only if that is less work than it saves.
void keep_records(llvm::Function& wide);

} // namespace weft::compiler::cpu
