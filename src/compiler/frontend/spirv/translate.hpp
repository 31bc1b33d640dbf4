#pragma once

#include "artifact/build.hpp"
#include "compiler/frontend/options.hpp"

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// The IR of the request's SPIR-V, in the form that Clang gives. Throws CompileError.
std::unique_ptr<llvm::Module> translate_spirv(llvm::LLVMContext& context,
                                              const BuildRequest& request,
                                              const BuildOptions& options);

} // namespace weft::compiler
