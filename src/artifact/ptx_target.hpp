#pragma once

#include "artifact/target.hpp"

namespace weft {

/// The oldest architecture that Weft makes code for. It brought PTX's memory model.
constexpr unsigned oldest_sm = 70;

/// The target for a card of compute capability sm / 10 . sm % 10, which is at least oldest_sm.
/// For a card that the compiler does not know, it is the newest older architecture that it does.
Target ptx_target(unsigned sm);

/// The oldest CUDA version, as 1000 * major + 10 * minor, whose driver accepts that target's PTX.
unsigned required_cuda_version(unsigned sm);

} // namespace weft
