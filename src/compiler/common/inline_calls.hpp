// Which calls are inlined, and the inlining itself.
#pragma once

#include "compiler/common/builtins.hpp"

namespace weft::compiler {

/// Throws CompileError if the kernel would be too large to compile once the calls that cannot stay
/// are inlined, or if it has a recursion that cannot be unfolded.
void check_inlined_size(llvm::Function& kernel);

enum class Inlining : uint8_t {
  all,
  worthwhile, ///< Unless the copies of a function would be long together
  necessary,
};

/// Inlines the functions that the module defines, unfolds recursion and promotes variables. The
/// functions that stay out of line are called helpers.
///
/// A back end must see some things in the kernel itself, so a function is always inlined if it
/// recurses, traps, meets other work-items, takes an image, names a local variable, or calls the
/// host. So is one that may wait for another sub-group.
void inline_definitions(llvm::Function& kernel, Inlining inlining);

/// Leaves only calls of helpers, intrinsics, primitives and printf. Callers are inlined before
/// their callees, so code that a constant argument rules out is never loaded.
void inline_builtins(llvm::Function& function, Builtins& builtins);

/// Appends the calls that come with the callee's body. Throws CompileError.
void inline_call(llvm::CallInst& call, Calls& new_calls);

} // namespace weft::compiler
