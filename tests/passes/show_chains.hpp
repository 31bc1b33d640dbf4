#pragma once

#include "artifact/build.hpp"
#include "compiler/common/lowered_kernel.hpp"

namespace weft::compiler {

/// Prints the kernel's liberty and its accesses.
void show_reach(const LoweredKernel& kernel);

/// Joins all the kernels of a program, which have the same parameters, and prints the result. A
/// buffer that is named `temporary` is discarded, and kernels named `strid...` are taken by
/// element.
void show_joined(const BuildReply& program, const Target& target);

} // namespace weft::compiler
