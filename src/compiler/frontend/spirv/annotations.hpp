// What a module says about itself, as opposed to what it computes.
#pragma once

#include "compiler/frontend/spirv/module.hpp"

namespace weft::compiler::spirv {

/// Drops the remarks that have no meaning and that the reader cannot take, such as a line number
/// between a function's parameters. The reader also identifies functions by their debugging names,
/// so it drops those that are not unique or that would hide a kernel's real one.
void drop_harmful_remarks(Module& module);

/// A function may be an entry point under several names, of which the reader would keep one. This
/// removes all but the first, and returns each of them with that first name.
std::map<std::string, std::string> take_further_kernel_names(Module& module);

} // namespace weft::compiler::spirv
