#pragma once

#include <llvm/IR/Instruction.h>

namespace weft::compiler::ptx {

/// The variables, allocas and arguments that an instruction may write. A pointer whose origin is
/// hidden stands for itself, and null for any memory at all. Barriers and fences write nothing.
llvm::SmallVector<const llvm::Value*> written_objects(const llvm::Instruction& instruction);

} // namespace weft::compiler::ptx
