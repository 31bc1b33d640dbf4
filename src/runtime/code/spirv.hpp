// The little that the runtime has to know about a SPIR-V module before it is compiled.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>

namespace weft {

/// The size in bytes of each specialisation constant, by its id. Throws Error(CL_INVALID_VALUE)
/// unless the bytes are a sequence of instructions in a version that Weft takes.
std::map<uint32_t, uint32_t> specialisation_constant_sizes(std::string_view module);

} // namespace weft
