#pragma once

#include "compiler/common/lowered_kernel.hpp"

namespace weft::compiler::cpu {

/// Makes the shared object for one variant. Throws CompileError.
KernelCode generate(LoweredKernel kernel, const CodeRequest& request);

} // namespace weft::compiler::cpu
