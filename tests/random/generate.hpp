#pragma once

#include "builder.hpp"

namespace weft::random {

/// A program in which nothing is undefined, in any of its launches. The seed and the wishes decide
/// it.
Program generate(uint32_t seed, const Wishes& wishes);

} // namespace weft::random
