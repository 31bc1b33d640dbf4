// Object files and libraries that the options name. They serve only the CPU.
#pragma once

#include "artifact/build.hpp"
#include "compiler/frontend/options.hpp"

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// Keeps the files in the module until it becomes an executable. Throws CompileError.
void attach_host_files(llvm::Module& module, const BuildRequest& request,
                       const BuildOptions& options, BuildReply& reply);

/// Replaces the attached files by a host library (see common/host_library.hpp), and gives a body to
/// each declared function that they define. Throws CompileError.
void link_host_files(llvm::Module& module);

} // namespace weft::compiler
