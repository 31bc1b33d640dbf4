#include "artifact/wire.hpp"

#include "artifact/finding.hpp"
#include "artifact/verdict.hpp"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

namespace weft {

template <class Message>
Bytes encode(const Message& message) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(message);
  return std::move(stream).str();
}

template <class Message>
Message decode(std::string_view bytes) {
  std::istringstream stream{std::string(bytes)};
  Message message;
  cereal::BinaryInputArchive{stream}(message);
  return message;
}

template Bytes encode(const Request&);
template Bytes encode(const BuildReply&);
template Bytes encode(const KernelCode&);
template Bytes encode(const Finding&);
template Finding decode(std::string_view);
template Bytes encode(const std::vector<Verdict>&);
template std::vector<Verdict> decode(std::string_view);
template Bytes encode(const Bytes&);
template Bytes decode(std::string_view);
template Request decode(std::string_view);
template BuildReply decode(std::string_view);
template KernelCode decode(std::string_view);

} // namespace weft
