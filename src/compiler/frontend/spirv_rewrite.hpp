#pragma once

#include "support/bytes.hpp"

#include <map>

namespace weft::compiler {

/// The module with new defaults for its specialisation constants, and with older instructions in
/// place of those of SPIR-V 1.4 that llvm-spirv 15 does not know. Throws CompileError.
Bytes rewrite_spirv(const Bytes& spirv, const std::map<uint32_t, Bytes>& constants);

} // namespace weft::compiler
