#pragma once

#include "compiler/common/accesses.hpp"

#include <llvm/IR/IRBuilder.h>

namespace weft::compiler::check {

/// Whether the access lies at a constant, aligned offset within `size` bytes from the pointer for
/// which `size_of` gives them.
bool lies_plainly_within(const Access& access,
                         llvm::function_ref<uint64_t(const llvm::Value*)> size_of);

/// An i1; null if the instruction is no integer division, or its divisor is plainly not zero.
llvm::Value* divides_by_zero(llvm::IRBuilder<>& builder, llvm::Instruction& instruction);

/// The disjunction of an i1 or of a short vector of them, in a form that can be vectorised.
llvm::Value* any_component(llvm::IRBuilder<>& builder, llvm::Value* conditions);

/// Brings the variables of the first block to its start, so that they stay there when it is split.
void gather_variables(llvm::Function& function);

/// Moves the builder into a new block that runs if `condition` holds, on the same source line.
void enter_branch(llvm::IRBuilder<>& builder, llvm::Value* condition);

} // namespace weft::compiler::check
