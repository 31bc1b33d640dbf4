// WEFT_KEEP_FILES. A file that cannot be written is reported on stderr, and the build goes on.
#pragma once

#include "artifact/build.hpp"
#include "artifact/code.hpp"

namespace weft {

/// Writes program-HASH.cl or .spv, and the options, before a compiler can crash on them.
void keep_source(const BuildRequest& request);

/// Writes KERNEL-HASH.ll, and KERNEL-HASH.s or .ptx.
void keep_listings(const CodeRequest& request, const KernelCode& code);

} // namespace weft
