// The runtime's part in `weft check`. These are only called under checking().
#pragma once

#include "artifact/finding.hpp"
#include "runtime/memory.hpp"

namespace weft {

void note_mapping(const Memory& memory, const Memory::Mapping& mapping);
/// All of the object's mappings if `pointer` is null.
void forget_mapping(const Memory& memory, const void* pointer);

} // namespace weft
