// Runs a program on the host, a group at a time and in lockstep. It shares no code with Weft.
#pragma once

#include "work_item.hpp"

namespace weft::random {

/// What each global object holds afterwards; empty for one that the launch did not touch.
/// Throws Undefined.
std::vector<Bytes> evaluate(const Program& program, const Launch& launch);

} // namespace weft::random
