#pragma once

#include "runtime/graph/convoy.hpp"

namespace weft::chains {

/// For one queue, which it does not outlive. Null if the settings turn fusion off.
std::unique_ptr<Planner> make_planner(Queue& queue);

} // namespace weft::chains
