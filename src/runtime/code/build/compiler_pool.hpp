#pragma once

#include "support/bytes.hpp"

#include <string_view>

namespace weft {

/// Sends an encoded Request to an idle compiler process, or to a new one, and returns the reply.
/// Thread-safe. Throws std::exception, with a message for the build log, if there is no reply.
Bytes ask_compiler(std::string_view request);

} // namespace weft
