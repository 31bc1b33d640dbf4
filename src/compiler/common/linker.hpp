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

/// Links a shared object for the CPU. Throws CompileError.
Bytes link_shared_object(const std::vector<LinkerInput>& inputs, std::vector<std::string> options);

} // namespace weft::compiler
