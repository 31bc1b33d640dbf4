#pragma once

#include "artifact/check_launch.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace weft::compiler {

/// Removes the address space (DW_OP_xderef) from the location of each variable. gdb cannot read it.
void drop_debug_address_spaces(llvm::Module& module);

/// The line that the user wrote, since built-ins have none that would mean anything. May be null.
const llvm::DILocation* source_location(const llvm::DILocation* location);
/// The same with its file's whole path; empty if there is none.
SourceLine source_line(const llvm::Instruction& instruction);

/// For reports.
std::string source_name(llvm::AllocaInst& variable);
std::string source_name(const llvm::GlobalVariable& variable);

} // namespace weft::compiler
