#pragma once

#include "artifact/cpu_profile.hpp"

#include <llvm/IR/Function.h>
#include <llvm/Target/TargetMachine.h>

namespace weft::compiler::cpu {

/// For a region in whose loops each work-item walks along memory of its own: a copy that runs one
/// work-item, with the trips of those loops in the lanes. Null unless all of them allow that, or,
/// if it is `forced`, one does.
///
///     for (i = begin; i < end; ++i) out[i] = f(in[i]);
///
/// LLVM's loop vectoriser does the work. No instruction has a licence to reorder, and the loops'
/// pragmas, which would give one, are dropped first, so the bits are those of scalar code.
llvm::Function* vectorise_own_loops(llvm::Function& region, const CpuProfile& profile,
                                    llvm::TargetMachine& machine, bool forced);

} // namespace weft::compiler::cpu
