#pragma once

#include "definitions.hpp"
#include "program.hpp"

namespace weft::random {

/// A call that gives `value` back, after it has been through loops, arrays, early returns or
/// recursion. All the calls for one type and route share their functions, some with arguments that
/// all work-items have in common and some without.
std::string detour(Definitions& definitions, Type type, const std::string& value, Call call);

} // namespace weft::random
