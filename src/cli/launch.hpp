// Starting the user's program on Weft.
#pragma once

#include "cli/commands.hpp"
#include "support/os/process.hpp"

namespace weft::cli {

/// Sets the variables that make every ICD loader list this installation of Weft, and nothing else.
void select_weft();

} // namespace weft::cli
