// Built-ins that are a few instructions whatever their types. Making them here saves thousands of
// overloads in the library, and lets an atomic operation see its constant order and scope.
//
// Each function returns the value of the call (any instruction, if it has none), or null, with
// nothing emitted, if the built-in is not one of its own.
#pragma once

#include "compiler/common/signature.hpp"

#include <llvm/IR/IRBuilder.h>

namespace weft::compiler {

/// A call of a built-in, and a builder that inserts before it.
struct BuiltinCall {
  llvm::CallInst& call;
  const Signature& signature;
  llvm::IRBuilderBase& builder;

  llvm::Value* argument(unsigned index) const { return call.getArgOperand(index); }

  /// Calls another built-in.
  llvm::Value* call_builtin(const Signature& callee, llvm::Type* result,
                            llvm::ArrayRef<llvm::Value*> arguments) const;
};

/// fma, sqrt, min, rotate and the others that LLVM has an intrinsic for.
llvm::Value* expand_intrinsic(const BuiltinCall& builtin);

/// Atomic operations and fences, those of OpenCL C 1.x and of C11.
llvm::Value* expand_atomic(const BuiltinCall& builtin);

/// The vload and vstore families.
llvm::Value* expand_vector_memory(const BuiltinCall& builtin);

/// Under relaxed math, the native_ form of a function, which keeps the relaxed bounds.
llvm::Value* expand_relaxed(const BuiltinCall& builtin);

/// The overload for one component, with a private pointer for a second result. None if `builtin` is
/// that overload already.
std::optional<Signature> component_signature(const BuiltinCall& builtin);

/// Calls the overload `component` for each component.
llvm::Value* expand_components(const BuiltinCall& builtin, const Signature& component);

} // namespace weft::compiler
