#pragma once

#include "program.hpp"

namespace weft::random {

/// The kernel `k`. Its parameters are the objects that are used and not declared, then the
/// arguments that are used, each in order.
std::string source_of(const Program& program);

/// The source, with comments that tell how to launch it.
std::string report_of(const Program& program);

} // namespace weft::random
