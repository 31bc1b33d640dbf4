#pragma once

#include "runtime/device/device.hpp"

namespace weft::cuda {

/// The device for the card that CUDA gives this number. Making it does not start CUDA.
std::unique_ptr<Device> make_device(int ordinal);

} // namespace weft::cuda
