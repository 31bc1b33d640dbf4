#include "support/log.hpp"

#include "support/settings.hpp"

#include <cstdio>

namespace weft {

void log(std::string_view message) {
  if (settings().log)
    std::fprintf(stderr, "weft: %.*s\n", static_cast<int>(message.size()), message.data());
}

} // namespace weft
