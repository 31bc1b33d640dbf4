#include "report.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <span>

namespace weft::bench {
namespace {

std::optional<double> geometric_mean(const std::vector<Row>& rows) {
  double sum = 0;
  int count = 0;
  for (const Row& row : rows)
    if (const std::optional<double> ratio = row.ratio()) {
      sum += std::log(*ratio);
      ++count;
    }
  return count ? std::optional(std::exp(sum / count)) : std::nullopt;
}

std::string escape(std::string_view text) {
  std::string escaped;
  for (const char letter : text)
    escaped += letter == '<' ? "&lt;" : letter == '&' ? "&amp;" : std::string(1, letter);
  return escaped;
}

} // namespace

std::optional<double> Row::ratio() const {
  std::optional<double> best;
  for (const auto& other : std::span(results).subspan(1))
    if (other && results[0])
      best = std::min(best.value_or(INFINITY), other->milliseconds / results[0]->milliseconds);
  return best;
}

bool Row::is_confirmed() const {
  // Platforms may round differently, which moves a few points across the edge of a fractal.
  const bool is_real = std::get<Array>(workload->arguments[0]).element == Array::real;
  const auto agrees = [&](const std::optional<Measurement>& other) {
    return other && std::abs(other->checksum / results[0]->checksum - 1) <= (is_real ? 1e-3 : 1e-5);
  };
  return results[0] && (!ratio() || std::ranges::any_of(std::span(results).subspan(1), agrees));
}

void print_heading(const std::vector<std::string>& labels) {
  fmt::print("{:20}{:>12}{:>12}\n", "milliseconds", fmt::join(labels, ""), "ratio");
}

void print_row(const Row& row) {
  const auto cell = [](std::optional<double> value) {
    return value ? fmt::format("{:.{}f}", *value, *value < 0.5 ? 3 : 2) : "-";
  };
  fmt::print("{:20}", row.workload->kernel);
  for (const auto& result : row.results)
    fmt::print("{:>12}", cell(result ? std::optional(result->milliseconds) : std::nullopt));
  fmt::print("{:>12}{}\n", cell(row.ratio()),
             row.is_confirmed() ? "" : "  Weft failed, or its output differs");
  std::fflush(stdout);
}

void print_summary(const std::vector<Row>& rows) {
  if (const std::optional<double> mean = geometric_mean(rows))
    fmt::print(
        "\nThe ratio is the best other platform's time over Weft's. Geometric mean: {:.2f}\n",
        *mean);
  else
    fmt::print("\nNo other platform ran, so nothing was compared.\n");
}

std::string draw_chart(const std::vector<Row>& rows, const std::vector<std::string>& labels) {
  constexpr int top = 64, pitch = 18, even = 250, doubling = 90;
  std::vector<Row> compared;
  std::ranges::copy_if(rows, std::back_inserter(compared),
                       [](const Row& row) { return row.ratio().has_value(); });
  std::ranges::sort(compared, std::greater(), &Row::ratio);
  const int bottom = top + pitch * static_cast<int>(compared.size());

  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="760" height="{}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="white"/>
<text x="16" y="24" font-size="15" font-weight="bold">Weft's speed over the best of: {}</text>
<text x="16" y="44" fill="#555">Geometric mean {:.2f}; {}; logarithmic scale</text>
)",
      bottom + 30, escape(fmt::format("{}", fmt::join(std::span(labels).subspan(1), ", "))),
      geometric_mean(rows).value_or(0),
      compared.empty() ? "" : escape(compared[0].results[0]->device));
  for (int step = -1; step <= 5; ++step)
    svg += fmt::format("<path d=\"M{0} {1}V{2}\" stroke=\"{3}\"/><text x=\"{0}\" y=\"{4}\" "
                       "text-anchor=\"middle\">{5}×</text>\n",
                       even + step * doubling, top - 4, bottom, step == 0 ? "#333" : "#ddd",
                       bottom + 16, std::exp2(step));
  for (int y = top; const Row& row : compared) {
    const double length = std::clamp(std::log2(*row.ratio()), -1.0, 5.0) * doubling;
    svg += fmt::format("<text x=\"150\" y=\"{0}\" text-anchor=\"end\">{1}</text><rect "
                       "x=\"{2:.0f}\" y=\"{3}\" width=\"{4:.0f}\" height=\"13\" fill=\"{5}\"/>"
                       "<text x=\"{6:.0f}\" y=\"{0}\">{7:.2f}</text>\n",
                       y + 11, row.workload->kernel, even + std::min(length, 0.0), y,
                       std::abs(length), length < 0 ? "#c8553d" : "#2a6f97",
                       even + std::max(length, 0.0) + 5, *row.ratio());
    y += pitch;
  }
  return svg + "</svg>\n";
}

} // namespace weft::bench
