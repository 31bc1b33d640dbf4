#pragma once

#include "kernel.hpp"

#include <functional>

namespace weft::ptx {

/// From up to four source operands to the result.
using Operation = std::function<uint64_t(uint64_t, uint64_t, uint64_t, uint64_t)>;

/// For an instruction that touches only registers. Throws std::runtime_error if it is not known.
Operation operation_of(const Instruction& instruction);

/// The low bits, extended as the type says.
uint64_t extended(Type type, uint64_t value);

} // namespace weft::ptx
