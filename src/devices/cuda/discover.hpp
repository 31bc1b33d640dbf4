#pragma once

#include "runtime/device/device.hpp"

namespace weft::cuda {

/// The NVIDIA cards that Weft can use, in CUDA's order. The log says why any other is left out.
std::vector<std::unique_ptr<Device>> discover();

} // namespace weft::cuda
