// C source files that the options name. They become part of the portable module.
#pragma once

#include "artifact/build.hpp"
#include "compiler/frontend/options.hpp"

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// False after errors, which are in the reply.
bool link_c_files(llvm::Module& module, const BuildRequest& request, const BuildOptions& options,
                  BuildReply& reply);

/// All of C's pointers are generic. This casts them in calls between C and OpenCL C.
void adapt_pointers_in_calls(llvm::Module& module);

} // namespace weft::compiler
