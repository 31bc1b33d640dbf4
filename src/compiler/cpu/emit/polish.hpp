#pragma once

#include "compiler/cpu/ir/vector_unit.hpp"

#include <llvm/IR/Function.h>

namespace weft::compiler::cpu {

/// Readies the entry function for code generation.
void polish(llvm::Function& entry, const VectorUnit& unit, uint64_t argument_bytes, bool optimise);

} // namespace weft::compiler::cpu
