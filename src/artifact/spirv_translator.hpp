#pragma once

#include <filesystem>

namespace weft {

/// Khronos's library that reads SPIR-V; empty if Weft was built without it.
const std::filesystem::path& spirv_translator();

} // namespace weft
