#pragma once

#include "measure.hpp"

#include <optional>

namespace weft::bench {

struct Platform {
  enum class Checks : uint8_t { none, bounds, all };

  std::string label;
  std::string vendors;          ///< An .icd file, a folder of one, or a library
  Checks checks = Checks::none; ///< Those of `weft check`
};

/// In a process of its own. None if that fails, and it has said why.
std::optional<Measurement> measure_in_child(const Platform& platform, const Workload& workload,
                                            bool on_gpu);

} // namespace weft::bench
