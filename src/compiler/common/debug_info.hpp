#pragma once

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// Removes the address space (DW_OP_xderef) from the location of each variable. gdb cannot read it.
void drop_debug_address_spaces(llvm::Module& module);

/// The line that the user wrote, since built-ins have none that would mean anything. May be null.
const llvm::DILocation* source_location(const llvm::DILocation* location);

} // namespace weft::compiler
