// How the compiler process dies: with the reason on stderr, which becomes the build log.
#pragma once

#include <cstdint>
#include <string_view>

namespace weft::compiler {

/// Safe in a signal handler.
[[noreturn]] void die(std::string_view reason);

/// Makes a crash, or an allocation past `bytes`, end the process with a message.
void explain_crashes_and_limit_memory(uint64_t bytes, uint64_t stack_bytes);

} // namespace weft::compiler
