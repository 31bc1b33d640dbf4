#pragma once

#include "compiler/frontend/spirv/module.hpp"

namespace weft::compiler::spirv {

/// Khronos's reader was written for the forms of instruction that its own writer makes from LLVM's
/// IR. This replaces the other valid forms by sequences of those, with the same result id. For
/// example, a shift of a 64-bit value by an 8-bit count first widens the count, and a vector that
/// is made of smaller vectors is made of their components.
void simplify_instructions(Module& module);

} // namespace weft::compiler::spirv
