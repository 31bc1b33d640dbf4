#pragma once

#include "compiler/cpu/machine.hpp"

#include <llvm/IR/Function.h>

namespace weft::compiler::cpu {

/// Where masks have no registers of their own, makes them as wide as the data that they select;
/// LLVM would pack and unpack them at every turn.
void widen_masks(llvm::Function& function, const VectorUnit& unit);

/// Readies the entry function for code generation.
void polish(llvm::Function& entry, const VectorUnit& unit, uint64_t argument_bytes);

} // namespace weft::compiler::cpu
