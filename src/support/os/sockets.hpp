// Connections between processes. Nothing here raises SIGPIPE.
#pragma once

#include "support/os/descriptor.hpp"

#include <string>

namespace weft {

enum class Waiting { allowed, refused };

/// Two connected sockets, moved_out_of_the_way(). Throws std::system_error.
std::pair<Descriptor, Descriptor> make_socket_pair(Waiting waiting);

/// These return false if the other side has gone.
bool send_all(int socket, const void* data, size_t size);
bool receive_all(int socket, void* data, size_t size);

/// Whether nothing has arrived, and the other side is still there.
bool is_quiet(int socket);

/// What has arrived at a socket that refuses to wait.
std::string receive_arrived(int socket);

} // namespace weft
