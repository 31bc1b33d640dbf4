#pragma once

#include "artifact/target.hpp"

namespace weft {

/// The oldest architecture that Weft makes code for. It brought PTX's memory model.
constexpr unsigned oldest_sm = 70;

/// All that a card of compute capability sm / 10 . sm % 10 has, which is at least oldest_sm, under
/// a driver for that CUDA version. It includes what later cards lack, as `sm_90a` does. For a card
/// that the compiler does not know, it is the newest older architecture that it does.
Target ptx_target(unsigned sm, unsigned cuda_version);

/// For code that is made without a card: the newest PTX, and only what later cards have too.
Target ptx_target(unsigned sm);

/// The part of a target that Weft's own code needs, which any driver for the card accepts.
Target plain_ptx_target(Target target);

/// The oldest CUDA version, as 1000 * major + 10 * minor, whose driver accepts plain PTX for sm.
unsigned required_cuda_version(unsigned sm);

} // namespace weft
