#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace weft {

/// The text that printf's records stand for (see PrintfHeader). A kernel may have damaged them, so
/// it stops at the first that makes no sense. A conversion that is invalid, or has no fitting
/// argument, is printed as it stands.
std::string format_printf(std::string_view records, std::span<const std::string> strings);

} // namespace weft
