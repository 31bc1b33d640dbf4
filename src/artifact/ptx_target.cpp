#include "artifact/ptx_target.hpp"

#include "artifact/language.hpp"

#include <algorithm>
#include <array>
#include <cstring>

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

/// The cards that LLVM has a name for, with the PTX version that brought it. From sm_90 on, that is
/// the name with an `a`.
constexpr std::array<std::pair<unsigned, unsigned>, 15> cards{{{70, 60},
                                                               {72, 61},
                                                               {75, 63},
                                                               {80, 70},
                                                               {86, 71},
                                                               {87, 74},
                                                               {88, 90},
                                                               {89, 78},
                                                               {90, 80},
                                                               {100, 86},
                                                               {101, 86},
                                                               {103, 88},
                                                               {110, 90},
                                                               {120, 87},
                                                               {121, 88}}};

constexpr unsigned newest_ptx = 90; ///< That LLVM can name

/// CUDA 11.x brought PTX 7.x and 12.x brought 8.x, except that 12.6 brought none.
unsigned ptx_of_driver(unsigned cuda_version) {
  const unsigned ptx = (cuda_version / 1000 - 4) * 10 + cuda_version % 1000 / 10;
  return cuda_version >= 13000 ? newest_ptx : cuda_version >= 12060 ? ptx - 1 : ptx;
}

Target make_target(const std::string& processor, unsigned ptx) {
  return {.kind = Target::Kind::ptx,
          .processor = "sm_" + processor,
          .features = "+ptx" + std::to_string(ptx),
          .sub_group_size = 32,
          .language = language_features()};
}

} // namespace

Target ptx_target(unsigned sm, unsigned cuda_version) {
  const unsigned ptx = ptx_of_driver(std::max(cuda_version, required_cuda_version(sm)));
  const auto* const card = std::ranges::find(cards, sm, &std::pair<unsigned, unsigned>::first);
  if (card == cards.end() || card->second > ptx)
    return make_target(std::to_string(architecture(sm).sm), ptx);
  return make_target(std::to_string(sm) + (sm >= 90 ? "a" : ""), ptx);
}

Target ptx_target(unsigned sm) {
  return make_target(std::to_string(architecture(sm).sm), newest_ptx);
}

Target plain_ptx_target(Target target) {
  const Architecture& known = architecture(std::stoul(target.processor.substr(strlen("sm_"))));
  const Target plain = make_target(std::to_string(known.sm), known.ptx);
  target.processor = plain.processor;
  target.features = plain.features;
  return target;
}

unsigned required_cuda_version(unsigned sm) {
  return architecture(sm).cuda;
}

} // namespace weft
