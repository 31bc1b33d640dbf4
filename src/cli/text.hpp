// Quantities as people read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace weft::cli {

/// "512 B", "1.5 MiB"
std::string size_text(uint64_t bytes);

/// "12.0 us", "3.41 s"
std::string time_text(uint64_t nanoseconds);

/// "1 entry", "2 entries"
std::string count_text(uint64_t count, std::string_view one, std::string_view many);

} // namespace weft::cli
