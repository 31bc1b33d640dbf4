#pragma once

#include "artifact/code.hpp"

#include <llvm/IR/Module.h>

#include <memory>

namespace weft::compiler {

/// Loads the bodies of only those functions that the kernel can reach. Throws CompileError.
std::unique_ptr<llvm::Module> load_kernel(llvm::LLVMContext& context, const CodeRequest& request);

} // namespace weft::compiler
