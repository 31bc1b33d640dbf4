#include "support/settings.hpp"

namespace weft {

const Settings& settings() {
  static const auto* const instance = new Settings;
  return *instance;
}

} // namespace weft
