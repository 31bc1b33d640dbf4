// How requests and replies are written on the socket and in the cache. The format may change with
// any build.
#pragma once

#include "artifact/build.hpp"
#include "artifact/code.hpp"
#include "artifact/join.hpp"

#include <string_view>
#include <variant>

namespace weft {

/// The first is answered by a BuildReply, the others by a KernelCode.
using Request = std::variant<BuildRequest, CodeRequest, JoinRequest>;

/// For Request, BuildReply, KernelCode and Finding.
template <class Message>
Bytes encode(const Message& message);

/// Throws std::exception if the bytes are not such a message.
template <class Message>
Message decode(std::string_view bytes);

} // namespace weft
