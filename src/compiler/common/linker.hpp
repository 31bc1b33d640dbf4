// lld, on files that exist only in memory.
#pragma once

#include "support/bytes.hpp"

#include <string>
#include <vector>

namespace weft::compiler {

struct LinkerInput {
  std::string name; ///< For messages
  Bytes content;
};

/// Links an x86-64 shared object. Throws CompileError.
Bytes link_shared_object(const std::vector<LinkerInput>& inputs, std::vector<std::string> options);

/// The paths of the libraries in which compiled C code expects to find functions.
std::vector<std::string> system_libraries();

} // namespace weft::compiler
