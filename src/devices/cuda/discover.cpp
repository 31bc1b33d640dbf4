#include "devices/cuda/discover.hpp"

#include "artifact/ptx_target.hpp"
#include "devices/cuda/card_properties.hpp"
#include "devices/cuda/census.hpp"
#include "devices/cuda/cuda_device.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace weft::cuda {
namespace {

std::string version_text(unsigned version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

/// Why Weft cannot use such a card; empty if it can.
std::string obstacle(unsigned sm) {
  if (sm < oldest_sm)
    return fmt::format("it has compute capability {}.{}, and Weft needs {}.0 or later", sm / 10,
                       sm % 10, oldest_sm / 10);
  const unsigned installed = driver().version, needed = required_cuda_version(sm);
  if (installed < needed || !driver().complete)
    return fmt::format("the driver supports CUDA {}, and Weft needs one for CUDA {} or later",
                       version_text(installed), version_text(needed));
  return {};
}

std::optional<std::vector<int>> ordinals_from_census() {
  const std::optional<std::vector<Card>> cards = installed_cards();
  // CUDA numbers cards in an order of its own, so only it can tell which of them to leave out.
  if (!cards || std::ranges::any_of(*cards, [](auto& card) { return !obstacle(card.sm).empty(); }))
    return std::nullopt;
  const std::optional<size_t> count = count_visible(*cards, std::getenv("CUDA_VISIBLE_DEVICES"));
  if (!count)
    return std::nullopt;
  std::vector<int> ordinals(*count);
  std::iota(ordinals.begin(), ordinals.end(), 0);
  return ordinals;
}

std::vector<int> ordinals_from_cuda() {
  if (!driver().complete)
    throw Error(0, obstacle(oldest_sm));
  int count = 0;
  start_cuda();
  check(driver().cuDeviceGetCount(&count), "be counted");
  std::vector<int> ordinals;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    const std::string reason = obstacle(CardProperties(ordinal).sm());
    if (reason.empty())
      ordinals.push_back(ordinal);
    else
      log(fmt::format("NVIDIA GPU {} is left out: {}", ordinal, reason));
  }
  return ordinals;
}

} // namespace

std::vector<std::unique_ptr<Device>> discover() {
  std::vector<std::unique_ptr<Device>> devices;
  if (!driver().version)
    return devices;
  try {
    const std::optional<std::vector<int>> counted = ordinals_from_census();
    std::vector<int> ordinals = counted ? *counted : ordinals_from_cuda();
    if (const std::optional<unsigned> rank = settings().local_rank; rank && !ordinals.empty())
      ordinals = {ordinals[*rank % ordinals.size()]};
    for (const int ordinal : ordinals)
      devices.push_back(make_device(ordinal));
  } catch (const Error& error) {
    log(fmt::format("NVIDIA GPUs are left out: {}", error.what()));
  }
  return devices;
}

} // namespace weft::cuda
