#pragma once

#include <llvm/IR/Function.h>

namespace weft::compiler::check {

/// Makes vector loads and stores touch only the components that the source names. Clang writes
/// `p->x = 1` as a load and a store of the whole vector, and moves a fourth component with a
/// 3-vector, which would look like races and like reads of what nothing wrote.
void narrow_vectors(llvm::Function& function);

} // namespace weft::compiler::check
