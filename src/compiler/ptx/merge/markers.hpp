// Calls that stand in the IR only while groups are being merged.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft::compiler::ptx {

enum class Marker {
  local,  ///< The address of the group's own copy of a local variable
  agree,  ///< Whether a condition is the same for all the groups
  common, ///< Such a condition, where it is known to be
  same,   ///< A value that each group reads from its own local memory, and that should not differ
};

llvm::CallInst* mark(llvm::IRBuilder<>& builder, Marker marker, llvm::Value* operand);
bool is_marker(const llvm::Value* value, Marker marker);
/// Whether it is a marker that makes one value of those of all the groups.
bool unites_groups(const llvm::Value* value);

/// A call to a region of the kernel that each group runs in turn.
bool is_region_call(const llvm::Value* value);

} // namespace weft::compiler::ptx
