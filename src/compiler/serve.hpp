#pragma once

#include "artifact/wire.hpp"

namespace weft::compiler {

/// Does one of the compiler's two jobs. The result is an encoded BuildReply or KernelCode; a fault
/// in the program is reported there.
Bytes answer(const Request& request);

} // namespace weft::compiler
