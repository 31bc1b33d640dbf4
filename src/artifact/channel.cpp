#include "artifact/channel.hpp"

#include <cerrno>
#include <sys/socket.h>
#include <unistd.h>

namespace weft {
namespace {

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

} // namespace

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
