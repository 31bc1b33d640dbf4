#pragma once

#include "artifact/reach.hpp"
#include "compiler/common/lowered_kernel.hpp"

namespace weft::compiler::chains {

/// Lists every access that the kernel can make to a buffer. If it takes no pointers from memory,
/// each address comes from an argument or a variable, and arithmetic never leaves that object. So
/// an access that is not understood still touches only the arguments that it may come from.
///
///     if (i < n) z[i] = x[i + 1];    writes 4 bytes of z at 4 * i, if i < n
///                                    reads 4 bytes of x at 4 * (i + 1), if i < n
Reach find_reach(const LoweredKernel& kernel);

} // namespace weft::compiler::chains
