#pragma once

#include <llvm/IR/Function.h>

namespace weft::compiler {

/// Whether the kernel, or a helper in its module, may hold a pointer to global memory that does not
/// visibly come from an argument or a variable: one that it loads, makes from an integer, or is
/// given by the host. Facts about the arguments then say nothing about the memory that it reaches.
///
/// Every other way to get a pointer (arithmetic, casts, phis, selects) stays within the object of
/// an operand, so finding none of these anywhere is enough.
bool takes_pointers_from_memory(const llvm::Function& kernel);

/// Whether it is the parameter that points to an image's descriptor.
bool is_image(const llvm::Value* value);

} // namespace weft::compiler
