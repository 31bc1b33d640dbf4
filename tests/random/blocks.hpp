#pragma once

#include "builder.hpp"

namespace weft::random {

/// Statements of the kinds that a CPU blocks for its registers: arithmetic on whole records, loops
/// with many sums, stencils on a flat id, and counts beside 64-bit values. They write objects of
/// their own.
Block blocked_statements(Builder& builder, unsigned most_items);

} // namespace weft::random
