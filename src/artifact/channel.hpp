// The connection between the runtime and the compiler process.
//
// The compiler is started as `weft-compiler VERSION SECONDS BYTES`, with the limits of one request.
// It answers each encoded Request on its socket with one reply. If it cannot, it gives the reason
// on stderr and exits; if it ends without a word, it was idle or somebody killed it.
#pragma once

#include "support/bytes.hpp"

#include <optional>
#include <string_view>

namespace weft {

/// Descriptors in the compiler process. The second, a pidfd, is closed where the kernel has none.
constexpr int compiler_socket = 3;
constexpr int compiler_application = 4;

constexpr uint64_t max_source_size = 64ULL << 20;
constexpr uint64_t max_message_size = 1ULL << 30;

/// False if the other side has gone. Never raises SIGPIPE.
bool send_message(int socket, std::string_view message);

/// None if the other side has gone, or announces more than max_message_size.
std::optional<Bytes> receive_message(int socket);

} // namespace weft
