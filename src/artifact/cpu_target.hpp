#pragma once

#include "artifact/target.hpp"

namespace weft {

/// This machine's instruction set, no higher than WEFT_CPU allows.
Target host_cpu_target();

} // namespace weft
