// The back end of `weft debug` and `weft check`: plain scalar code for one work-item, or a screen.
#pragma once

#include "artifact/code.hpp"
#include "compiler/common/named_pass.hpp"

#include <llvm/IR/LLVMContext.h>

namespace weft::compiler::check {

/// It lowers the kernel itself, since lowering must be kept from optimising faults and variables
/// away. Throws CompileError.
KernelCode generate(llvm::LLVMContext& context, const CodeRequest& request);

std::vector<NamedPass> named_passes();

} // namespace weft::compiler::check
