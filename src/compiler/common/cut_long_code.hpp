// LLVM's code generator takes time that grows with the square of a block's length, and of a
// function's. These keep both short. Neither changes what runs, or in which order.
#pragma once

#include <llvm/IR/Function.h>

namespace weft::compiler {

/// Splits long blocks, in a way that the code generator does not undo.
void split_long_blocks(llvm::Function& function);

/// Moves stretches of a very long function, each with one entry, into functions of their own.
/// Barriers and the like stay. A loop counts as `loop_size` instructions more than it has.
void outline_stretches(llvm::Function& function, size_t loop_size = 0);

} // namespace weft::compiler
