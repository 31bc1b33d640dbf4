// LLVM's optimisations, in the two halves between which a form maps its work-items.
#pragma once

#include "compiler/ptx/passes.hpp"

#include <llvm/IR/Function.h>
#include <llvm/Target/TargetMachine.h>

namespace weft::compiler::ptx {

/// Enough for loops to show their trip counts, and for read-only buffers to be marked.
void simplify(llvm::Function& entry, const Variant& variant, llvm::TargetMachine& machine);

void optimise(llvm::Function& entry, llvm::TargetMachine& machine, Depth depth = Depth::usual);

} // namespace weft::compiler::ptx
