#pragma once

#include "compiler/ptx/merge/group_dependence.hpp"
#include "compiler/ptx/merge/merge_groups.hpp"

namespace weft::compiler::ptx {

/// Leaves no branch that differs between the groups: the region under each becomes a call, which
/// they will make in turn. Where the branch is a bounds test before loads, a copy of the region
/// stays in line, for the usual case in which the groups agree.
///
/// Fails if a region holds a barrier.
std::optional<Divergence> outline_regions(llvm::Function& entry, GroupDependence& dependence);

} // namespace weft::compiler::ptx
