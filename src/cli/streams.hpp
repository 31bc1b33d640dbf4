// The command's standard streams. A failed write does not stop the command, whose results may be
// meant for a file. It is reported at the end.
#pragma once

#include <fmt/format.h>

#include <cstdio>

namespace weft::cli {

void write_stream(std::FILE* stream, std::string_view text);

template <class... Arguments>
void print_out(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  write_stream(stdout, fmt::format(format, std::forward<Arguments>(arguments)...));
}

template <class... Arguments>
void print_error(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  write_stream(stderr, fmt::format(format, std::forward<Arguments>(arguments)...));
}

/// Throws std::system_error if anything could not be written.
void finish_streams();

} // namespace weft::cli
