#include "support/os/sockets.hpp"

#include "support/os/files.hpp"

#include <array>
#include <cerrno>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace weft {

std::pair<Descriptor, Descriptor> make_socket_pair(Waiting waiting) {
  const int flags = SOCK_CLOEXEC | (waiting == Waiting::refused ? SOCK_NONBLOCK : 0);
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | flags, 0, ends) != 0)
    throw_system_error("cannot make a socket for the compiler");
  Descriptor second(ends[1]);
  return {moved_out_of_the_way(ends[0]), moved_out_of_the_way(second.release())};
}

bool send_all(int socket, const void* data, size_t size) {
  for (const char* next = static_cast<const char*>(data); size != 0;) {
    const ssize_t count = TEMP_FAILURE_RETRY(send(socket, next, size, MSG_NOSIGNAL));
    if (count < 0)
      return false;
    next += count;
    size -= count;
  }
  return true;
}

bool receive_all(int socket, void* data, size_t size) {
  for (char* next = static_cast<char*>(data); size != 0;) {
    const ssize_t count = TEMP_FAILURE_RETRY(recv(socket, next, size, MSG_WAITALL));
    if (count <= 0)
      return false;
    next += count;
    size -= count;
  }
  return true;
}

bool is_quiet(int socket) {
  pollfd watched{socket, POLLIN, 0};
  return poll(&watched, 1, 0) == 0;
}

std::string receive_arrived(int socket) {
  std::string bytes;
  std::array<char, 4096> piece{};
  for (ssize_t count = 0; (count = read(socket, piece.data(), piece.size())) > 0;)
    bytes.append(piece.data(), count);
  return bytes;
}

} // namespace weft
