#include "cli/streams.hpp"

#include "support/os/files.hpp"

namespace weft::cli {
namespace {

int first_error = 0;

} // namespace

void write_stream(std::FILE* stream, std::string_view text) {
  const bool written =
      std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
  if (!written && first_error == 0)
    first_error = errno;
}

void finish_streams() {
  errno = first_error;
  if (first_error != 0)
    throw_system_error("cannot write the output");
}

} // namespace weft::cli
