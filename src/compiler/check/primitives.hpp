#pragma once

#include "compiler/check/item_function.hpp"

namespace weft::compiler::check {

/// Implements builtins/primitives.h. For a debugger, it also keeps the ids of the work-item that is
/// running in the variables weft_global_id, weft_local_id and weft_group_id.
void expand_primitives(ItemFunction& item, unsigned sub_group_size);

} // namespace weft::compiler::check
