#include "devices/cuda/census.hpp"

#include "support/os/libraries.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

namespace weft::cuda {
namespace {

using CardHandle = struct OpaqueCard*;

/// Calls a function of NVML. False if it is missing or fails.
template <class... Arguments>
bool call(Library library, const char* name, Arguments... arguments) {
  const auto function = library.find<int (*)(Arguments...)>(name);
  return function && function(arguments...) == 0;
}

std::optional<Card> read_card(Library nvml, unsigned index) {
  CardHandle handle = nullptr;
  std::array<char, 96> uuid{};
  int major = 0, minor = 0;
  if (!call(nvml, "nvmlDeviceGetHandleByIndex_v2", index, &handle) ||
      !call(nvml, "nvmlDeviceGetUUID", handle, uuid.data(), unsigned{uuid.size()}) ||
      !call(nvml, "nvmlDeviceGetCudaComputeCapability", handle, &major, &minor))
    return std::nullopt;
  unsigned partitioned = 0, pending = 0;
  if (call(nvml, "nvmlDeviceGetMigMode", handle, &partitioned, &pending) && partitioned)
    return std::nullopt;
  return Card{uuid.data(), static_cast<unsigned>(10 * major + minor)};
}

std::optional<std::vector<Card>> read_cards(Library nvml) {
  unsigned count = 0;
  if (!call(nvml, "nvmlDeviceGetCount_v2", &count))
    return std::nullopt;
  std::vector<Card> cards;
  for (unsigned index = 0; index < count; ++index) {
    const std::optional<Card> card = read_card(nvml, index);
    if (!card)
      return std::nullopt;
    cards.push_back(*card);
  }
  return cards;
}

} // namespace

std::optional<std::vector<Card>> installed_cards() {
  const Library nvml("libnvidia-ml.so.1", Library::Load::now);
  if (!nvml || !call(nvml, "nvmlInit_v2"))
    return std::nullopt;
  std::optional<std::vector<Card>> cards = read_cards(nvml);
  call(nvml, "nvmlShutdown");
  return cards;
}

std::optional<size_t> count_visible(std::span<const Card> cards, const char* selection) {
  if (!selection)
    return cards.size();
  const bool by_uuid = std::string_view(selection).starts_with("GPU-");
  std::set<size_t> seen;
  for (std::string_view rest = selection; !rest.empty();) {
    const std::string_view entry = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(rest.size(), entry.size() + 1));
    int64_t index = 0;
    if (by_uuid) {
      const auto named = [&](const Card& card) { return card.uuid.starts_with(entry); };
      if (std::ranges::count_if(cards, named) != 1)
        return std::nullopt;
      index = std::ranges::find_if(cards, named) - cards.begin();
    } else {
      const auto [end, error] = std::from_chars(entry.begin(), entry.end(), index);
      if (error != std::errc() || end != entry.end())
        return std::nullopt;
    }
    // An index that names no card hides itself and all that follow.
    if (index < 0 || index >= std::ssize(cards))
      break;
    if (!seen.insert(index).second)
      return std::nullopt;
  }
  return seen.size();
}

} // namespace weft::cuda
