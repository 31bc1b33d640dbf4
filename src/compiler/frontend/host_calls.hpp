// Kernels and C pass structs and vectors differently. So a kernel stores a call's arguments in a
// frame, and C code, for which Clang knows the host's rules, takes them from there.
#pragma once

#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Function.h>

namespace weft::compiler {

/// Gives each declaration a body that calls the host library's entry, and returns that entry's
/// source in C. Throws CompileError for a signature that cannot be passed. Functions that are not
/// `in_objects` come from shared libraries.
std::string route_through_host_entry(llvm::ArrayRef<llvm::Function*> declarations,
                                     const llvm::StringSet<>& in_objects);

} // namespace weft::compiler
