// In OpenCL, dividing by zero, or the lowest value by -1, gives some value and does no harm. In
// LLVM it is undefined: a processor may trap, and `q = a / b; r = b == 0 ? 0 : q` loses its test.
// So such a divisor becomes 1, before any optimisation has drawn conclusions from it.
#pragma once

#include <llvm/IR/Function.h>

namespace weft::compiler {

/// Leaves any other instruction alone.
void guard_division(llvm::Instruction& division);
void guard_divisions(llvm::Function& function);

} // namespace weft::compiler
