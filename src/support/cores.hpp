#pragma once

#include <array>
#include <sched.h>

namespace weft {

/// An affinity mask.
struct Cores {
  std::array<cpu_set_t, 8> mask{};

  unsigned count() const { return CPU_COUNT_S(sizeof mask, mask.data()); }
};

/// The cores that any thread of the process could use when this was first asked. So `taskset` binds
/// Weft, but a thread that has pinned itself does not.
const Cores& process_cores();

} // namespace weft
