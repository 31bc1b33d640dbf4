#pragma once

#include "artifact/build.hpp"

namespace weft::compiler {

/// Compiles, translates or links. A fault in the program or the options is reported in the reply.
BuildReply build(const BuildRequest& request);

} // namespace weft::compiler
