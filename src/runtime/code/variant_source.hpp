#pragma once

#include "artifact/binary.hpp"
#include "runtime/device/code_source.hpp"

namespace weft {

/// For the variant that `request` has made of a kernel in `binary`.
std::shared_ptr<const CodeSource> variant_source(CodeRequest request,
                                                 std::shared_ptr<const ProgramBinary> binary);

} // namespace weft
