#pragma once

#include "artifact/build.hpp"

namespace weft {

/// The request with debug information, and with lines that name a file that a debugger or a report
/// can read: one below the working directory that holds the same text, or else a temporary one.
BuildRequest with_visible_source(BuildRequest request);

} // namespace weft
