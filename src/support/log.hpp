#pragma once

#include <string_view>

namespace weft {

/// Writes one line to stderr if WEFT_LOG asks for it.
void log(std::string_view message);

} // namespace weft
