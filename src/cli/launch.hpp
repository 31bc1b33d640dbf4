// Starting the user's program on Weft.
#pragma once

#include "cli/commands.hpp"
#include "support/os/process.hpp"

#include <filesystem>

namespace weft::cli {

/// The folder with the OpenCL loader that the archive and the wheel hold. Empty in other
/// installations.
std::filesystem::path own_loader_folder();

/// Sets the variables that make every ICD loader list this installation of Weft, and nothing else.
void select_weft();

} // namespace weft::cli
