#pragma once

#include "runtime/graph/event.hpp"
#include "runtime/memory/storage.hpp"

namespace weft {

/// Starts copying the stale bytes that `use` needs to `location`. Returns all transfers to wait
/// for, including those that other commands started.
std::vector<Ref<Event>> start_transfers(Context& context, Storage& storage, Location location,
                                        Interval bytes, Use use);

} // namespace weft
