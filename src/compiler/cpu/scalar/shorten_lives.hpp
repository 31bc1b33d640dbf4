#pragma once

#include "compiler/cpu/analysis/divergence.hpp"

namespace weft::compiler::cpu {

/// Rewrites the function so that fewer values outlive barriers, and so that indices stay visibly
/// regular: what follows cheaply from ids and shared values is computed again where it is used, and
/// a counter that steps evenly becomes its start plus a shared counter.
void shorten_lives(llvm::Function& item, llvm::ArrayRef<llvm::BasicBlock*> barriers,
                   Divergence& divergence);

} // namespace weft::compiler::cpu
