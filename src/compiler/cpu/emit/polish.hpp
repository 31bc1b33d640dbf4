#pragma once

#include "artifact/cpu_profile.hpp"

#include <llvm/IR/Function.h>

namespace weft::compiler::cpu {

/// Readies the entry function for code generation.
void polish(llvm::Function& entry, const CpuProfile& profile, uint64_t argument_bytes,
            bool optimise);

} // namespace weft::compiler::cpu
