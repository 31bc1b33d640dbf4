#pragma once

#include "support/error.hpp"

#include <fmt/format.h>

namespace weft {

[[noreturn]] void throw_error(int code, fmt::string_view format, fmt::format_args arguments);

template <class... Arguments>
[[noreturn]] void fail(int code, fmt::format_string<const Arguments&...> format,
                       const Arguments&... arguments) {
  throw_error(code, format, fmt::make_format_args(arguments...));
}

/// Throws Error unless the rule holds. The message says how it was broken.
template <class... Arguments>
void require(bool rule, int code, fmt::format_string<const Arguments&...> format,
             const Arguments&... arguments) {
  if (!rule) [[unlikely]]
    throw_error(code, format, fmt::make_format_args(arguments...));
}

/// The exception that is being handled, as an Error.
Error current_error() noexcept;

} // namespace weft
