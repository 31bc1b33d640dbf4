// Runs PTX on the host, so that machines without a card can test the code that Weft makes for one.
//
// It does the least helpful thing that PTX allows. The lanes of a warp run one after the other, and
// meet only where an instruction names them; `activemask` shows a lane only itself. Shared memory
// starts at address 0, as it does on sm_75 to sm_89. An atomic float addition flushes denormals.
// Registers and memory start with junk in them.
//
// It knows the integer instructions, and the float ones that round to nearest.
#pragma once

#include "kernel.hpp"

#include <array>
#include <functional>

namespace weft::ptx {

struct Grid {
  std::array<unsigned, 3> blocks;
  std::array<unsigned, 3> threads;
  unsigned shared_bytes = 0;
  std::vector<char> parameters;
  /// Whether the bytes lie in one allocation.
  std::function<bool(uint64_t address, uint64_t size)> is_allocated;
};

/// Throws std::runtime_error for a bad access, a deadlock or an unknown instruction.
void run(const Kernel& kernel, Grid grid);

} // namespace weft::ptx
