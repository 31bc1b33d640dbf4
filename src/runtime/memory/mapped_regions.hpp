// What the application has mapped, for `weft check`. These are only called under checking().
#pragma once

#include "artifact/finding.hpp"
#include "runtime/memory/memory.hpp"

namespace weft {

void note_mapping(const Memory& memory, const Memory::Mapping& mapping);
/// All of the object's mappings if `pointer` is null.
void forget_mapping(const Memory& memory, const void* pointer);

/// Reports a command that uses mapped bytes. They are in the storage, and `kernel` is empty for a
/// transfer.
void check_not_mapped(const Memory& memory, Interval bytes, bool writes, std::string_view kernel);

} // namespace weft
