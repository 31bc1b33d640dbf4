#include "cli/text.hpp"
#include "cli/trace/recording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <vector>

namespace weft::cli {
namespace {

struct Total {
  uint64_t count = 0;
  uint64_t ns = 0;
  uint64_t bytes = 0;

  void add(const RecordedSpan& span) {
    ++count;
    ns += span.duration_ns();
    bytes += span.bytes;
  }
};

using Totals = std::map<std::string, Total>;

struct DeviceTotals {
  Totals kernels;
  Totals transfers;
  Totals chains;
  Totals unfused;
};

uint64_t time_of(const Totals& totals) {
  uint64_t ns = 0;
  for (const auto& [name, total] : totals)
    ns += total.ns;
  return ns;
}

/// The longest first.
std::string table(std::string_view heading, const Totals& totals, size_t most_rows = SIZE_MAX) {
  if (totals.empty())
    return "";
  std::vector<std::pair<std::string, Total>> rows(totals.begin(), totals.end());
  std::ranges::sort(rows, std::greater(), [](const auto& row) { return row.second.ns; });
  rows.resize(std::min(rows.size(), most_rows));
  std::string text =
      fmt::format("  {:<32} {:>8} {:>10} {:>10}\n", heading, "count", "total", "mean");
  for (const auto& [name, total] : rows) {
    text += fmt::format("    {:<30} {:>8} {:>10} {:>10}", name, total.count, time_text(total.ns),
                        time_text(total.ns / total.count));
    if (total.bytes != 0)
      text += fmt::format(" {:>10}", size_text(total.bytes));
    if (total.bytes != 0 && total.ns != 0)
      text += fmt::format(" at {:.1f} GB/s",
                          static_cast<double>(total.bytes) / static_cast<double>(total.ns));
    text += '\n';
  }
  return text;
}

/// For names that are sentences. The longest first, or else the most frequent.
std::string list(std::string_view heading, const Totals& totals) {
  constexpr size_t most_rows = 10;
  std::vector<std::pair<std::string, Total>> rows(totals.begin(), totals.end());
  std::ranges::sort(rows, [](const auto& a, const auto& b) {
    return std::tie(b.second.ns, b.second.count, a.first) <
           std::tie(a.second.ns, a.second.count, b.first);
  });
  rows.resize(std::min(rows.size(), most_rows));
  std::string text = rows.empty() ? "" : fmt::format("  {}\n", heading);
  for (const auto& [name, total] : rows)
    text += fmt::format("    {:>8} x {}{}\n", total.count, name,
                        total.ns != 0 ? fmt::format(" ({})", time_text(total.ns)) : "");
  return text;
}

std::string hint(const DeviceTotals& device) {
  const uint64_t computing = time_of(device.kernels);
  const uint64_t moving = time_of(device.transfers);
  if (device.kernels.empty() || moving <= computing)
    return "";
  return fmt::format(
      "  Hint: transfers ({}) outweigh kernels ({}). Keep data in its buffers between\n"
      "  kernels, and map buffers made with CL_MEM_ALLOC_HOST_PTR instead of copying.\n",
      time_text(moving), time_text(computing));
}

} // namespace

std::string summarise(const Recording& recording) {
  std::map<std::string, DeviceTotals> devices;
  Totals calls;
  Total compiled;
  Total cached;
  recording.for_each([&](const RecordedSpan& span) {
    const std::string name(span.name);
    switch (span.kind) {
    case SpanKind::call:
      return calls[name].add(span);
    case SpanKind::build:
      return compiled.add(span);
    case SpanKind::cached_build:
      return cached.add(span);
    case SpanKind::kernel:
      return devices[std::string(span.device)].kernels[name].add(span);
    case SpanKind::transfer:
      return devices[std::string(span.device)].transfers[name].add(span);
    case SpanKind::chain:
      return devices[std::string(span.device)].chains[name].add(span);
    case SpanKind::unfused:
      return devices[std::string(span.device)].unfused[name].add(span);
    }
  });

  std::string text;
  for (const auto& [name, device] : devices)
    text += name + "\n" + table("kernels", device.kernels) + table("transfers", device.transfers) +
            list("chains", device.chains) + list("not fused, because", device.unfused) +
            hint(device);
  text += "Host\n" + table("longest calls", calls, 5);
  text +=
      fmt::format("  builds: {} compiled in {}, {} in {}\n", compiled.count, time_text(compiled.ns),
                  count_text(cached.count, "cache hit", "cache hits"), time_text(cached.ns));
  return text;
}

} // namespace weft::cli
