// Starting CUDA takes a third of a second and makes it unusable in a forked child, while the ICD
// loader counts devices in every process that lists platforms. So cards are counted through NVML.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace weft::cuda {

struct Card {
  std::string uuid; ///< "GPU-..."
  unsigned sm = 0;  ///< Compute capability, as 10 * major + minor
};

/// The machine's cards, in no particular order. None if only CUDA can tell what it would offer.
std::optional<std::vector<Card>> installed_cards();

/// How many of the cards CUDA shows when CUDA_VISIBLE_DEVICES is `selection`, which may be null.
/// None if the selection has a form that only CUDA can judge.
std::optional<size_t> count_visible(std::span<const Card> cards, const char* selection);

} // namespace weft::cuda
