#pragma once

#include "program.hpp"

namespace weft::random {

/// Removes launches and statements and simplifies expressions, for as long as the program
/// `still_fails`. That must be false for one that has become undefined.
Program reduce(Program program, const std::function<bool(const Program&)>& still_fails);

} // namespace weft::random
