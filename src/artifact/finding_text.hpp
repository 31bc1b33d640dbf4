#pragma once

#include "artifact/finding.hpp"

namespace weft {

/// "out-of-bounds": the name in reports, which scripts rely on.
const char* kind_name(Finding::Kind kind);
const char* space_name(MemorySpace space);

/// The line that the culprit was on, without its indentation; empty if the file cannot be read.
std::string source_text(const Culprit& culprit);

/// Some lines for a person.
std::string finding_text(const Finding& finding);

} // namespace weft
