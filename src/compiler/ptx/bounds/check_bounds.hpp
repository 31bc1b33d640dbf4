#pragma once

#include "artifact/card_bounds.hpp"
#include "compiler/common/lowered_kernel.hpp"

namespace weft::compiler::ptx {

/// Lets no access happen that is outside its object or misaligned, either of which could cost the
/// card. `x = p[i]` becomes
///
///     if (offset < limit && offset % 4 == 0) x = p[i]; else x = 0, records[site] = {who, offset};
///
/// and the kernel gets the arguments of card_bounds.hpp. A pointer into global or constant memory
/// whose origin is lost is looked up by its address; one into local or private memory is trusted.
///
/// Sizes are integer arguments, which a form knows as it knows the range. Where the indices follow
/// from those, the checks fold away, and what is left is the form of the plain kernel.
BoundsInfo check_bounds(LoweredKernel& kernel);

} // namespace weft::compiler::ptx
