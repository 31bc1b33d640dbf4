// What a kernel can require of its sub-groups: their size, and in SPIR-V their number.
#pragma once

#include "artifact/target.hpp"

#include <llvm/IR/Function.h>

namespace weft::compiler {

/// A kernel's metadata that holds how many sub-groups its work-groups must have.
constexpr const char* sub_group_count_metadata = "weft.sub_groups";

/// Zero if any number will do.
uint32_t required_sub_groups(const llvm::Function& kernel);

/// Throws CompileError if no launch could meet the kernel's demands. If it requires a number of
/// sub-groups and no size, it gets a size with which that number can be had.
void settle_sub_group_size(llvm::Function& kernel, const Target& target);

} // namespace weft::compiler
