#include "compiler/cpu/analysis/windows.hpp"

#include <algorithm>
#include <bit>

namespace weft::compiler::cpu {

std::optional<Windows> cover(const Offsets& offsets, unsigned element_bytes, unsigned components,
                             unsigned register_bytes) {
  const auto width = static_cast<unsigned>(offsets.size());
  const int64_t size = element_bytes;
  std::vector<int64_t> positions;
  for (unsigned component = 0; component < components; ++component)
    for (const int64_t offset : offsets) {
      if (offset % size != 0 || std::abs(offset) > (int64_t{1} << 40))
        return std::nullopt;
      positions.push_back(offset / size + component);
    }
  std::vector<int64_t> sorted = positions;
  std::ranges::sort(sorted);
  const int64_t span = sorted.back() - sorted.front() + 1;

  Windows windows;
  windows.length = std::min<uint64_t>(std::bit_ceil<uint64_t>(span),
                                      std::max(width, register_bytes / element_bytes));
  // Short rows that lie far apart are read by short windows.
  int64_t longest_run = 1;
  for (size_t first = 0, i = 1; i < sorted.size(); ++i) {
    if (sorted[i] - sorted[i - 1] >= windows.length)
      first = i;
    longest_run = std::max(longest_run, sorted[i] - sorted[first] + 1);
  }
  windows.length = std::min<uint64_t>(windows.length, std::bit_ceil<uint64_t>(longest_run));
  const int64_t length = windows.length;
  for (const int64_t position : sorted)
    if (windows.starts.empty() || position >= windows.starts.back() + length)
      windows.starts.push_back(position);
  if (windows.starts.size() > std::max(width / 2, 2 * components))
    return std::nullopt;
  windows.overhanging = windows.starts.back() + length - 1 > sorted.back();

  windows.owners.assign(windows.starts.size() * length, -1);
  for (const int64_t position : positions) {
    const auto window = std::ranges::upper_bound(windows.starts, position) - 1;
    windows.places.push_back(
        static_cast<int>((window - windows.starts.begin()) * length + position - *window));
    int& owner = windows.owners[windows.places.back()];
    windows.overlapping |= owner >= 0;
    owner = static_cast<int>(windows.places.size()) - 1;
  }
  return windows;
}

} // namespace weft::compiler::cpu
