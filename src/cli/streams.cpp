#include "cli/streams.hpp"

#include "support/files.hpp"

#include <csignal>

namespace weft::cli {
namespace {

int first_error = 0;

} // namespace

void survive_failed_writes() {
  // Unlike SIG_IGN, a handler ends at exec, so a program inherits what this one did.
  for (const int number : {SIGPIPE, SIGXFSZ})
    if (std::signal(number, [](int) {}) == SIG_IGN)
      std::signal(number, SIG_IGN);
}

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
