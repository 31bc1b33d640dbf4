#include "artifact/ptx_target.hpp"

#include "artifact/language.hpp"

#include <algorithm>
#include <array>

namespace weft {
namespace {

struct Architecture {
  unsigned sm;
  unsigned ptx; ///< The oldest PTX version that has both the architecture and all that Weft emits
  unsigned cuda;
};

/// Newest first. PTX for one of these also runs on every later card.
constexpr std::array<Architecture, 8> architectures{{
    {120, 87, 12080},
    {100, 86, 12080},
    {90, 78, 11080},
    {89, 78, 11080},
    {86, 74, 11040},
    {80, 74, 11040},
    {75, 74, 11040},
    {oldest_sm, 74, 11040},
}};

const Architecture& architecture(unsigned sm) {
  return *std::find_if(architectures.begin(), architectures.end() - 1,
                       [sm](const Architecture& known) { return known.sm <= sm; });
}

} // namespace

Target ptx_target(unsigned sm) {
  const Architecture& known = architecture(sm);
  return {.kind = Target::Kind::ptx,
          .processor = "sm_" + std::to_string(known.sm),
          .features = "+ptx" + std::to_string(known.ptx),
          .sub_group_size = 32,
          .language = language_features()};
}

unsigned required_cuda_version(unsigned sm) {
  return architecture(sm).cuda;
}

} // namespace weft
