// Program binaries, which every later release must be able to read.
#pragma once

#include "artifact/build.hpp"

#include <string_view>

namespace weft {

struct ProgramBinary {
  ModuleKind kind = ModuleKind::executable;
  Bytes module;
  std::string source; ///< Empty unless the module came from one source text
  std::string options;
};

Bytes write_binary(const ProgramBinary& binary);

/// Whether the bytes start as a program binary does, whatever follows.
bool is_binary(std::string_view bytes);

/// Throws Error(CL_INVALID_BINARY) for bytes that are truncated, damaged, foreign or too new.
ProgramBinary read_binary(std::string_view bytes);

} // namespace weft
