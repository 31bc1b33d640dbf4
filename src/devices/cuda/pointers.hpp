// Memory that the driver knows by its address, whoever allocated it. A context must be current.
#pragma once

#include "runtime/device/device.hpp"

namespace weft::cuda {

/// Managed memory counts as the card's, so that a copy does not draw its pages to the host.
std::optional<DriverMemory> identify(Address address);

/// Moves managed memory to a card or to host_as_device, and waits. Other memory is left alone.
void prefetch(Address address, uint64_t size, int device);

} // namespace weft::cuda
