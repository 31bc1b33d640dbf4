#pragma once

#include "workloads.hpp"

namespace weft::bench {

struct Measurement {
  std::string platform;
  std::string device;
  double milliseconds = 0; ///< From enqueueing to the end of clFinish, the median of several runs
  double checksum = 0;     ///< Of the output, with weights that depend on the position
  /// From the source of a kernel that no cache knows to the end of its first run, less a later run
  double build_milliseconds = 0;
  double peak_kibibytes = 0; ///< Of the whole process
};

/// Runs on the only platform that the loader shows. Throws std::exception.
Measurement measure(const Workload& workload, bool on_gpu);

} // namespace weft::bench
