#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace weft {

/// Copies from this process's memory. False, and no crash, if the system has taken it back.
bool read_own_memory(uint64_t address, std::span<std::byte> into);

} // namespace weft
