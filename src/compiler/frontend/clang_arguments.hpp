#pragma once

#include "artifact/build.hpp"
#include "compiler/frontend/options.hpp"

namespace weft::compiler {

/// Where Clang finds the declarations of the built-in functions.
enum class BuiltinSource : uint8_t {
  table,
  header,
  header_of_own_version, ///< Without the extensions that were written for later versions
};

/// The command line of Clang's front end, without the input file.
std::vector<std::string> clang_arguments(const BuildRequest& request, const BuildOptions& options,
                                         BuiltinSource builtins);

/// Likewise for the C files that the options name.
std::vector<std::string> c_arguments(const BuildRequest& request, const BuildOptions& options);

} // namespace weft::compiler
