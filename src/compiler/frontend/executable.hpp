// What turns a linked module into an executable.
#pragma once

#include "artifact/program_info.hpp"
#include "artifact/target.hpp"

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// Replaces the list of C++ constructors by one kernel that calls them, and drops LLVM's other
/// lists.
void gather_constructors(llvm::Module& module);

/// Erases the functions that no kernel reaches.
void drop_unused_functions(llvm::Module& module);

/// Throws CompileError if a kernel could not be compiled for the target, as for inline assembly or
/// a call through a pointer. Spoils the module.
ProgramInfo check_and_describe(llvm::Module& module, const Target& target);

} // namespace weft::compiler
