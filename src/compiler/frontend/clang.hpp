#pragma once

#include "artifact/build.hpp"
#include "compiler/frontend/options.hpp"

namespace weft::compiler {

/// Clang's IR for the request's source, or null after errors. Fills the log, the dependencies and
/// `cacheable` of the reply.
std::unique_ptr<llvm::Module> compile_source(llvm::LLVMContext& context,
                                             const BuildRequest& request,
                                             const BuildOptions& options, BuildReply& reply);

} // namespace weft::compiler
