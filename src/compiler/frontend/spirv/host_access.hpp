// The decoration HostAccessINTEL, which names a variable for the host. The reader would lose it.
#pragma once

#include "artifact/program_info.hpp"
#include "compiler/frontend/spirv/module.hpp"

namespace weft::compiler::spirv {

/// Removes the decorations, and returns them by the names that their variables will have in LLVM's
/// module. The offsets and sizes are left zero.
std::map<std::string, NamedVariable> take_host_access(Module& module);

} // namespace weft::compiler::spirv
