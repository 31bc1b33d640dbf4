#pragma once

#include "child.hpp"

namespace weft::bench {

/// Prints what `weft check` costs beside a plain run of Weft. False if a run failed, or its output
/// differs.
bool compare_checker(const Platform& weft, const std::vector<const Workload*>& kernels,
                     bool on_gpu);

} // namespace weft::bench
