#pragma once

#include "support/bytes.hpp"

#include <map>

namespace weft::compiler {

/// The module in this machine's byte order, with new defaults for its specialisation constants.
/// Throws CompileError unless it is a sequence of SPIR-V instructions.
Bytes specialise(const Bytes& spirv, const std::map<uint32_t, Bytes>& values);

} // namespace weft::compiler
