#pragma once

#include "compiler/cpu/plan/vectorise.hpp"
#include "compiler/cpu/scalar/regions.hpp"

namespace weft::compiler::cpu {

/// Makes the CpuEntry: loops over the box's groups, and within each region over its work-items.
/// `code` has an element for each region, whose functions are inlined and erased.
llvm::Function* build_entry(const Regions& regions, llvm::ArrayRef<RegionCode> code,
                            const Geometry& geometry);

} // namespace weft::compiler::cpu
