#pragma once

#include "artifact/program_info.hpp"
#include "artifact/verdict.hpp"
#include "runtime/device/task.hpp"

namespace weft::cuda {

SizeClass size_class(const Range& range);

/// All that one launch shows.
LaunchPattern pattern_of(const KernelInfo& kernel, const Launch& launch);
bool follows(const LaunchPattern& pattern, const KernelInfo& kernel, const Launch& launch);
/// Drops from `pattern` what `other` does not share.
void keep_common(LaunchPattern& pattern, const LaunchPattern& other);

} // namespace weft::cuda
