#pragma once

#include "artifact/ptx_launch.hpp"

#include <llvm/IR/IRBuilder.h>

#include <cstddef>

namespace weft::compiler::ptx {

/// Reads the GridHeader field at `offset`. A narrower integer type gives the field's low bits.
///
/// Only the entry has the header, and passing its address on would copy it to each thread's stack.
/// So in a helper this calls a pure placeholder, until read_header_for_helpers.
llvm::Instruction* read_header(llvm::IRBuilder<>& builder, llvm::Type* type, size_t offset);

/// Replaces the placeholders by loads at the start of the entry. The helpers then use values that
/// are not theirs, so pass_values_down must follow.
void read_header_for_helpers(llvm::Function& entry);

} // namespace weft::compiler::ptx
