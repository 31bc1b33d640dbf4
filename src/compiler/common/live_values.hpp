#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Function.h>

namespace weft::compiler {

/// For each value that outlives one of some blocks, those that it outlives.
using LiveValues = llvm::MapVector<llvm::Instruction*, llvm::SmallVector<llvm::BasicBlock*, 2>>;

/// The blocks must neither define nor use a value.
LiveValues find_live_values(llvm::Function& function, llvm::ArrayRef<llvm::BasicBlock*> pauses);

/// The instruction before which an operand must be available.
llvm::Instruction* place_of(const llvm::Use& use);

} // namespace weft::compiler
