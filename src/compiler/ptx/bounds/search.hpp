#pragma once

#include <llvm/IR/Module.h>

namespace weft::compiler::ptx {

/// Adds the helper `i32 (ranges, count, address, size)`, which is not zero if those bytes lie in
/// one of the ranges of card_bounds.hpp, or in a constant of the module.
llvm::Function& add_range_search(llvm::Module& module);

} // namespace weft::compiler::ptx
