#pragma once

#include "measure.hpp"

#include <optional>

namespace weft::bench {

struct Row {
  const Workload* workload = nullptr;
  std::vector<std::optional<Measurement>> results; ///< Weft's first; none where a platform failed

  /// The best other platform's time over Weft's.
  std::optional<double> ratio() const;
  /// Whether Weft ran, and some other platform, if any ran, has the same output.
  bool is_confirmed() const;
};

void print_heading(const std::vector<std::string>& labels);
void print_row(const Row& row);
void print_summary(const std::vector<Row>& rows);

/// A bar for each ratio, as SVG.
std::string draw_chart(const std::vector<Row>& rows, const std::vector<std::string>& labels);

} // namespace weft::bench
