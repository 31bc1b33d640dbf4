#pragma once

#include "compiler/ptx/merge/group_dependence.hpp"

namespace weft::compiler::ptx {

/// Leaves no branch that differs between the groups: the region under each becomes a call, which
/// they will make in turn. Where the branch is a bounds test before loads, a copy of the region
/// stays in line, for the usual case in which the groups agree.
///
/// Fails if a region holds a barrier, or if there were loops and the regions have taken them all.
bool outline_regions(llvm::Function& entry, GroupDependence& dependence);

} // namespace weft::compiler::ptx
