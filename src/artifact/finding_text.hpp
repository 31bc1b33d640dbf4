#pragma once

#include "artifact/finding.hpp"

namespace weft {

/// "out-of-bounds": the name in reports, which scripts rely on.
const char* kind_name(Finding::Kind kind);
std::optional<Finding::Kind> kind_named(std::string_view name);
const char* space_name(MemorySpace space);
/// SYCL names a kernel with the mangled name of a type.
std::string readable_name(const std::string& kernel);

/// The line that the culprit was on, without its indentation; empty if the file cannot be read.
std::string source_text(const Culprit& culprit);

/// Some lines for a person.
std::string finding_text(const Finding& finding);

} // namespace weft
