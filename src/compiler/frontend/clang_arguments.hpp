#pragma once

#include "artifact/build.hpp"
#include "compiler/frontend/options.hpp"

namespace weft::compiler {

/// The command line of Clang's front end, without the input file.
std::vector<std::string> clang_arguments(const BuildRequest& request, const BuildOptions& options);

/// Likewise for the C files that the options name.
std::vector<std::string> c_arguments(const BuildRequest& request, const BuildOptions& options);

} // namespace weft::compiler
