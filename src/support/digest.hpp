#pragma once

#include <string>
#include <string_view>

namespace weft {

/// A 128-bit hash as 32 hexadecimal digits. Program binaries hold one, so it never changes.
std::string digest(std::string_view bytes);

} // namespace weft
