#pragma once

#include "artifact/build.hpp"
#include "compiler/frontend/options.hpp"

namespace weft::compiler {

/// Clang's IR for the request's source, or null after errors. Fills the log, the dependencies and
/// `cacheable` of the reply.
std::unique_ptr<llvm::Module> compile_source(llvm::LLVMContext& context,
                                             const BuildRequest& request,
                                             const BuildOptions& options, BuildReply& reply);

/// Likewise for a C file. Its pointers and its variables are in the generic address space.
std::unique_ptr<llvm::Module> compile_c_file(llvm::LLVMContext& context, const std::string& path,
                                             const BuildRequest& request,
                                             const BuildOptions& options, BuildReply& reply);

/// An object file for the CPU, from C that includes nothing. Throws CompileError.
Bytes compile_for_host(const std::string& source);

} // namespace weft::compiler
