#pragma once

#include <llvm/IR/Function.h>

namespace weft::compiler::cpu {

/// Whether a loop's end depends on an atomic or volatile read: it may wait for another work-item.
/// The function's helpers count too.
bool may_wait(llvm::Function& function);

} // namespace weft::compiler::cpu
