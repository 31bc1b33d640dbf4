#pragma once

#include "compiler/common/compile_error.hpp"

#include <llvm/IR/Instructions.h>

namespace weft::compiler {

/// In bytes. Throws CompileError unless it is a constant.
inline uint64_t private_size(const llvm::AllocaInst& variable) {
  const std::optional<llvm::TypeSize> size = variable.getAllocationSize(variable.getDataLayout());
  if (!size)
    throw CompileError("error: a private array's size is not a constant");
  return *size;
}

} // namespace weft::compiler
