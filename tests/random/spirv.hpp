// A kernel as Clang's own back end writes it in SPIR-V.
#pragma once

#include "program.hpp"

namespace weft::random {

using Words = std::vector<uint32_t>;

/// Empty if the back end crashes or gives up. Throws if Clang cannot run or refuses the source.
Words spirv_of(const Program& program);

/// Why a failure of this program says nothing about Weft: Clang makes no module of it, one that
/// Khronos's validator refuses, or one with a known mistake. Otherwise it is empty.
std::string fault_of_clang(const Program& program);

} // namespace weft::random
