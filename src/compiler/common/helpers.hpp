// The functions that stay out of line.
#pragma once

#include <llvm/IR/Function.h>

namespace weft::compiler {

/// Leaves a function and its calls with no attribute that promises or asks anything. A struct that
/// was passed by value is then copied by the callee.
void make_plain(llvm::Function& function);

/// Tells the kernel's helpers what their callers know: a generic pointer's real address space, and
/// an argument that is always one constant.
///
/// A helper is copied for each combination of spaces, up to a few, and casts the pointer to generic
/// itself, so that nothing changes but where the cast stands.
///
///     f((generic int*)p);  f(generic int* q) { *q = 0; }
///     f(p);                f(local int* p) { *(generic int*)p = 0; }
void specialise_helpers(llvm::Function& kernel);

} // namespace weft::compiler
