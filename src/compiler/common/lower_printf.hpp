#pragma once

#include <llvm/IR/Module.h>

#include <string>
#include <vector>

namespace weft::compiler {

/// Turns each printf into stores of one record (see artifact/launch.hpp), to the space that the
/// built-in __weft_reserve_printf gives. Returns the literals that records refer to; any other text
/// is copied into the record.
std::vector<std::string> lower_printf(llvm::Module& module);

} // namespace weft::compiler
