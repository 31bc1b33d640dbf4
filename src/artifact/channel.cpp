#include "artifact/channel.hpp"

#include "support/os/sockets.hpp"

namespace weft {

bool send_message(int socket, std::string_view message) {
  const uint64_t size = message.size();
  return send_all(socket, &size, sizeof size) && send_all(socket, message.data(), size);
}

std::optional<Bytes> receive_message(int socket) {
  uint64_t size = 0;
  if (!receive_all(socket, &size, sizeof size) || size > max_message_size)
    return std::nullopt;
  Bytes message(size, '\0');
  if (!receive_all(socket, message.data(), size))
    return std::nullopt;
  return message;
}

} // namespace weft
