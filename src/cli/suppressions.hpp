// The files of `weft check --suppress`, whose format docs/debugging.md describes.
#pragma once

#include "artifact/finding.hpp"

namespace weft::cli {

struct Suppression {
  struct Place {
    std::string file;
    uint32_t line = 0; ///< Zero for any
  };

  bool matches(const Finding& finding) const;

  std::string origin;                ///< "known.txt:3"
  std::optional<Finding::Kind> kind; ///< None for any
  // Patterns, all of which must match.
  std::vector<std::string> kernels;
  std::vector<std::string> memories;
  std::vector<std::string> messages;
  std::vector<Place> places;
};

/// Throws std::runtime_error, which names the bad lines.
std::vector<Suppression> read_suppressions(const std::string& path);

} // namespace weft::cli
