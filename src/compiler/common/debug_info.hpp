#pragma once

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// Removes the address space (DW_OP_xderef) from the location of each variable. gdb cannot read it.
void drop_debug_address_spaces(llvm::Module& module);

} // namespace weft::compiler
