#pragma once

#include "compiler/common/named_pass.hpp"

#include <vector>

namespace weft::compiler {

/// The passes of this folder. Those that need a kernel take the module's first.
std::vector<NamedPass> named_passes();

} // namespace weft::compiler
