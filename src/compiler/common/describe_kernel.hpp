#pragma once

#include "artifact/program_info.hpp"
#include "artifact/target.hpp"

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// The function that holds a kernel's code. Clang leaves only a stub under the kernel's own name.
llvm::Function& kernel_body(llvm::Function& kernel);

/// Bytes of local memory that the work-group collectives need: a value for each sub-group.
uint64_t collective_scratch_size(const Target& target);

/// Expects the variables of every function that the kernel calls to be in registers.
KernelInfo describe_kernel(llvm::Function& kernel, const Target& target);

} // namespace weft::compiler
