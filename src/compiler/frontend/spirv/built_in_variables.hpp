#pragma once

#include "compiler/frontend/spirv/module.hpp"

namespace weft::compiler::spirv {

/// The reader turns a load of a built-in variable, such as GlobalInvocationId, into calls, but
/// cannot follow a pointer to it. So a function that does anything else with one gets a private
/// copy, and pointers into the Input storage class become private ones. Nothing can change these
/// variables, so the copy stays right.
void copy_built_in_variables(Module& module);

/// A module that was linked from several has a variable for each of their uses of one built-in. The
/// reader needs a single one.
void merge_built_in_variables(Module& module);

} // namespace weft::compiler::spirv
