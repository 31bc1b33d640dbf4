#pragma once

#include "runtime/device/device.hpp"

namespace weft::cpu {

/// All the cores that the process may use, working on the host's memory.
std::unique_ptr<Device> make_host_device();

/// One of `count` accelerators that run on the host's cores but have memory of their own.
std::unique_ptr<Device> make_discrete_device(unsigned index, unsigned count);

} // namespace weft::cpu
