// Program-scope variables live in one block for each program and device, which all kernels share.
#pragma once

#include "artifact/program_info.hpp"

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// Records the name by which the host knows a variable, and what the host may do.
void declare_host_access(llvm::GlobalVariable& variable, const NamedVariable& access);

/// The block's size and initial content. Throws CompileError.
ProgramVariables describe_variables(llvm::Module& module);

/// Records each variable's place in the block, and drops its initialiser. Others may then go.
void pin_program_variables(llvm::Module& module);

/// Replaces each variable by its place in the block. Unless they are pinned, no variable may have
/// been removed yet.
void lower_program_variables(llvm::Module& module);

} // namespace weft::compiler
