#pragma once

#include <cstdint>

namespace weft {

/// Processors for which code is made alike.
enum class CpuFamily : uint8_t { sse4, avx2, zen3, avx512, zen4, neon };

} // namespace weft
