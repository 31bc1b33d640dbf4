#pragma once

#include "compiler/common/lowered_kernel.hpp"
#include "compiler/common/named_pass.hpp"

namespace weft::compiler::cpu {

/// Makes the shared object for one variant. Throws CompileError.
KernelCode generate(LoweredKernel kernel, const CodeRequest& request);

std::vector<NamedPass> named_passes();

} // namespace weft::compiler::cpu
