#pragma once

#include "runtime/device/device.hpp"

namespace weft::check {

/// The devices of `weft check` and `weft debug`. Between them they run one task at a time on the
/// host's cores, and each work-item on a stack of its own.
std::vector<std::unique_ptr<Device>> make_devices(unsigned count);

} // namespace weft::check
