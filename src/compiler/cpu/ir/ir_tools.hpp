// Small conveniences for writing IR.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <functional>

namespace weft::compiler::cpu {

/// A copy in the same module.
llvm::Function* copy_function(llvm::Function& function);

/// Emits `for (i = begin; i < end; i += step) body(i)`, for begin < end, at the end of the
/// builder's block, and leaves the builder after it.
void emit_loop(llvm::IRBuilderBase& builder, llvm::Value* begin, llvm::Value* end, uint64_t step,
               const std::function<void(llvm::Value*)>& body);

using Values = llvm::SmallVector<llvm::Value*, 1>;

/// Emits `condition ? likely() : unlikely()` in the same way.
Values emit_choice(llvm::IRBuilderBase& builder, llvm::Value* condition,
                   const std::function<Values()>& likely, const std::function<Values()>& unlikely);

/// The value, in a register. What made it cannot be folded into its users.
llvm::Value* hidden_from_llvm(llvm::IRBuilderBase& builder, llvm::Value* value);

/// The same for a vector of 32-bit or 64-bit integers. It costs no instruction.
llvm::Value* behind_fence(llvm::IRBuilderBase& builder, llvm::Value* integers);

bool is_rotation(const llvm::Instruction& instruction);

/// Loads a 64-bit field of CpuLaunch, or any other word that no kernel changes.
llvm::Value* load_word(llvm::IRBuilderBase& builder, llvm::Value* block, size_t offset);

} // namespace weft::compiler::cpu
