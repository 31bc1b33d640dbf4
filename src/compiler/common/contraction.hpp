// Which multiplications fuse with an addition is decided here, once, so that every variant of a
// kernel rounds alike.
#pragma once

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// Turns each multiplication and addition that both have the `contract` flag into llvm.fmuladd.
void pair_contractible(llvm::Module& module);

enum class Fusion { none, except_half, all };

/// Turns llvm.fmuladd into llvm.fma, or else into two operations, and clears every `contract` flag.
void settle_contraction(llvm::Module& module, Fusion fusion);

/// Withdraws every licence to approximate. With `only_accuracy`, fast-math flags stay.
void make_exact(llvm::Module& module, bool only_accuracy);

} // namespace weft::compiler
