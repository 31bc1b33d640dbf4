#pragma once

#include <filesystem>

namespace weft {

/// The newest of Khronos's llvm-spirv programs on PATH or in /usr/bin; empty if there is none.
const std::filesystem::path& spirv_translator();

} // namespace weft
