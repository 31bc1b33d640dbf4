#pragma once

#include "compiler/frontend/spirv/module.hpp"

namespace weft::compiler::spirv {

/// For some built-ins of OpenCL C, Clang 22's back end writes instructions that are not valid but
/// whose meaning is plain, such as OpAny of integers. This replaces them by valid ones, and leaves
/// the meaning of a valid module as it is.
void mend_clang_faults(Module& module);

} // namespace weft::compiler::spirv
