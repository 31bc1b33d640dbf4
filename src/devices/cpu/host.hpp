#pragma once

#include "runtime/device/device_info.hpp"

namespace weft::cpu {

/// The processor and the memory that this process may use, within its affinity mask and cgroup.
DeviceInfo describe_host();

} // namespace weft::cpu
