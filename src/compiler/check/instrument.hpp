#pragma once

#include "compiler/check/item_function.hpp"

namespace weft::compiler::check {

/// Sends each access to memory through the device's hooks, unless it plainly lies within a private
/// or constant variable, and tells the device of each integer division by zero.
void instrument(ItemFunction& item);

} // namespace weft::compiler::check
