#pragma once

#include "compiler/common/lowered_kernel.hpp"

namespace weft::compiler::cpu {

/// For a kernel whose groups have one work-item: drops its barriers, and makes its local variables
/// private, so that neighbouring groups can share a vector. Nobody else can see those variables, or
/// waits at those barriers. Does nothing unless each variable's address goes only into accesses.
///
///     local float t[4]; t[i] = x; barrier(); y = t[j];      float t[4]; t[i] = x; y = t[j];
void dissolve_groups(LoweredKernel& kernel);

} // namespace weft::compiler::cpu
