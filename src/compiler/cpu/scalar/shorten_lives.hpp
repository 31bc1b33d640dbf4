#pragma once

#include "compiler/cpu/analysis/divergence.hpp"

#include <llvm/ADT/MapVector.h>

namespace weft::compiler::cpu {

/// For each value that is needed after a barrier that follows it, those barriers' blocks.
using LiveValues = llvm::MapVector<llvm::Instruction*, llvm::SmallVector<llvm::BasicBlock*, 2>>;

/// Each barrier is alone in its block.
LiveValues find_live_values(llvm::Function& item, llvm::ArrayRef<llvm::BasicBlock*> barriers);

/// Rewrites the function so that fewer values outlive barriers, and so that indices stay visibly
/// regular: what follows cheaply from ids and shared values is computed again where it is used, and
/// a counter that steps evenly becomes its start plus a shared counter.
void shorten_lives(llvm::Function& item, llvm::ArrayRef<llvm::BasicBlock*> barriers,
                   Divergence& divergence);

} // namespace weft::compiler::cpu
