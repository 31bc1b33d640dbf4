// Starting the user's program on Weft.
#pragma once

#include "cli/commands.hpp"

namespace weft::cli {

/// Sets the variables that make every ICD loader list this installation of Weft, and nothing else.
void select_weft();

/// Becomes the program. If it cannot be started, says why and returns a shell's status for that.
int replace_with(const Words& program);

/// Runs the program to its end, and returns its status as a shell would. Signals that ask this
/// process to end are left to the program.
int run_to_end(const Words& program);

} // namespace weft::cli
