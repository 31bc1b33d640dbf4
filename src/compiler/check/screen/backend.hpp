#pragma once

#include "artifact/code.hpp"

#include <llvm/IR/LLVMContext.h>

namespace weft::compiler::check {

/// Puts the checks that the request leaves open into the kernel, as claims, and hands it to the
/// CPU's back end. If no claim breaks, the fibers would have reported nothing. Throws CompileError.
///
///     x = in[i];     claim(i < count of in);  claim(records of in[i] allow a read);  x = in[i];
KernelCode generate_screen(llvm::LLVMContext& context, CodeRequest request,
                           const ScreenRequest& screen);

} // namespace weft::compiler::check
