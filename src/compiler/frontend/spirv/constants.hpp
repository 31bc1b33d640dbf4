// Specialisation constants, and expressions of them.
#pragma once

#include "compiler/frontend/spirv/module.hpp"

namespace weft::compiler::spirv {

/// Gives specialisation constants new defaults, by their SpecId.
void specialise(Module& module, const std::map<uint32_t, Bytes>& values);

/// Writes the two operations that the reader cannot fold, FNegate and FMod, with others.
void simplify_constant_expressions(Module& module);

} // namespace weft::compiler::spirv
