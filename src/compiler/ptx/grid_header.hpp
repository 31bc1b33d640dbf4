#pragma once

#include "artifact/ptx_launch.hpp"

#include <llvm/IR/IRBuilder.h>

#include <cstddef>

namespace weft::compiler::ptx {

/// Reads the GridHeader field at `offset`. A narrower integer type gives the field's low bits.
inline llvm::LoadInst* read_header(llvm::IRBuilder<>& builder, llvm::Type* type, size_t offset) {
  llvm::Function* entry = builder.GetInsertBlock()->getParent();
  llvm::Value* header = entry->getArg(entry->arg_size() - 1);
  return builder.CreateAlignedLoad(
      type, builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), header, offset),
      llvm::commonAlignment(llvm::Align(alignof(GridHeader)), offset));
}

} // namespace weft::compiler::ptx
