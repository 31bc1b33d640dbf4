// The runtime's way to the compiler: the cache first, then the compiler process. Thread-safe.
// A compiler that crashes or runs past a limit gives a failed reply with a log.
#pragma once

#include "artifact/build.hpp"
#include "artifact/join.hpp"

namespace weft {

BuildReply build_module(const BuildRequest& request);

/// The request has only the digest of `module`, which is sent if the compiler does not have it.
KernelCode generate_code(const CodeRequest& request, const Bytes& module);

KernelCode generate_joined_code(JoinRequest request);

} // namespace weft
