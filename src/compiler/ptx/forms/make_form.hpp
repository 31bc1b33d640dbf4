#pragma once

#include "compiler/common/lowered_kernel.hpp"
#include "compiler/ptx/passes.hpp"

#include <llvm/Target/TargetMachine.h>

namespace weft::compiler::ptx {

/// By items if the kernel cannot tell which threads run them: they share no memory but the global,
/// never meet or wait for each other, and any ids of their groups can be worked out.
Coverage coverage_of_forms(const LoweredKernel& kernel, const CodeRequest& request);

/// Optimises an entry with that coverage into the requested form. Without a result, the kernel has
/// no such form and the entry is left unusable.
std::optional<ThreadMapping> make_form(llvm::Function& entry, const CodeRequest& request,
                                       const Coverage& coverage, llvm::TargetMachine& machine);

} // namespace weft::compiler::ptx
