// Fast-math flags let LLVM change a result wherever it sees a constant, and a variant shows it new
// ones: `x / n` would become a product once `n` is known. So the licences are used here, on the
// code that all variants share, and then withdrawn. Those that stay change no defined result
// (`nnan`, `ninf`), or are spent by a back end before it optimises (`afn`, `contract`).
#pragma once

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// Multiplies by the reciprocal of a constant divisor, where `arcp` allows it.
void use_licences(llvm::Module& module);

/// Clears `reassoc`, `arcp` and `nsz`.
void withdraw_licences(llvm::Module& module);

} // namespace weft::compiler
