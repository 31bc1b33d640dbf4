#pragma once

#include "compiler/check/item_function.hpp"
#include "compiler/check/track_private.hpp"

namespace weft::compiler::check {

/// Sends each access to memory through the device's hooks, unless it plainly lies within a private
/// or constant variable, and tells the device of each integer division by zero, each index
/// that leaves its array, and each read of private memory that nothing wrote.
void instrument(ItemFunction& item, llvm::ArrayRef<PrivateRead> private_reads);

} // namespace weft::compiler::check
