#pragma once

#include "artifact/join.hpp"
#include "compiler/common/kept_program.hpp"
#include "compiler/common/lowered_kernel.hpp"

namespace weft::compiler::chains {

/// One kernel that runs the parts in turn, and keeps in registers what one hands to the next. Of
/// the stores to one place only the last stays, and none to a discarded buffer that is no longer
/// read. Throws CompileError.
///
///     t[i] = a[i] * a[i];  |  t[i] += b[i];    becomes    t[i] = (a[i] * a[i] ^ zero) + b[i];
///
/// The bits are those of the separate launches. Each part is lowered alone, which settles its
/// contraction and its licences. A value that it gets from an earlier part is mixed with an
/// argument that is always zero, so that the optimiser knows as little of it as of a loaded one: a
/// known divisor, for one, would be divided by more exactly.
LoweredKernel join_kernels(llvm::LLVMContext& context, const JoinRequest& request,
                           KeptPrograms& programs);

} // namespace weft::compiler::chains
