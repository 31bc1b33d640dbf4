#pragma once

#include "runtime/device/device.hpp"

namespace weft::check {

/// The device of `weft check` and `weft debug`. It runs one task at a time on the host's cores, and
/// each work-item on a stack of its own.
std::unique_ptr<Device> make_device();

} // namespace weft::check
