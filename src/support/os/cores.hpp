#pragma once

#include <array>
#include <cstdint>

namespace weft {

/// An affinity mask.
struct Cores {
  std::array<uint64_t, 128> mask{};

  unsigned count() const;
};

/// The cores that any thread of the process could use when this was first asked. So `taskset` binds
/// Weft, but a thread that has pinned itself does not.
const Cores& process_cores();

/// Lets the calling thread run on these.
void run_on(const Cores& cores);

} // namespace weft
