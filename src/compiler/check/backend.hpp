// The back end of `weft debug` and `weft check`: plain scalar code for one work-item.
#pragma once

#include "artifact/code.hpp"

#include <llvm/IR/LLVMContext.h>

namespace weft::compiler::check {

/// It lowers the kernel itself, since lowering must be kept from optimising faults and variables
/// away. Throws CompileError.
KernelCode generate(llvm::LLVMContext& context, const CodeRequest& request);

} // namespace weft::compiler::check
