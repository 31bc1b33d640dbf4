// -cl-weft-verify-facts: whoever relies on a fact also has the kernel assert it.
//
// A claim is a call of Primitive::claim with a condition and a BrokenClaim. It touches no memory
// that LLVM can see, so the passes treat the code around it much as they would without it.
#pragma once

#include "artifact/claim.hpp"

#include <llvm/IR/IRBuilder.h>

namespace weft::compiler {

void enable_claims(llvm::Module& module);
bool makes_claims(const llvm::Function& function);
/// The checker's screens have claims too, without enabling those of the passes.
bool holds_claims(const llvm::Function& function);

/// Asserts an i1 for the work-item that gets here, on the builder's source line.
void claim(llvm::IRBuilderBase& builder, Claim what, llvm::Value* holds);
void claim(llvm::IRBuilderBase& builder, BrokenClaim broken, llvm::Value* holds);

/// Whether it is __builtin_trap() or one of its kin, which would end the application.
bool is_trap(const llvm::Function& function);
/// Replaces their calls with claims that are false.
void claim_no_traps(llvm::Function& function);

/// Whether two scalars or vectors of one type have the same bits.
llvm::Value* have_same_bits(llvm::IRBuilderBase& builder, llvm::Value* first, llvm::Value* second);

/// Makes each false claim write itself into the printf buffer, unless an earlier one has, and end
/// the function before a false address can do harm.
void lower_claims(llvm::Function& function,
                  llvm::function_ref<llvm::Value*(llvm::IRBuilder<>&)> printf_buffer);

} // namespace weft::compiler
