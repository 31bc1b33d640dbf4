#include "devices/cuda/pattern.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace weft::cuda {
namespace {

uint64_t value_of(const ArgumentInfo& argument, const Launch& launch) {
  uint64_t value = 0;
  std::memcpy(&value, &launch.arguments[argument.offset], argument.size);
  return value;
}

bool is_aligned(const KernelInfo& kernel, const Launch& launch) {
  return std::ranges::all_of(kernel.arguments, [&](const ArgumentInfo& argument) {
    const bool is_pointer = argument.kind == ArgumentInfo::Kind::global ||
                            argument.kind == ArgumentInfo::Kind::constant;
    return !is_pointer || value_of(argument, launch) % vector_alignment == 0;
  });
}

} // namespace

SizeClass size_class(const Range& range) {
  SizeClass size{};
  std::ranges::transform(range.global, size.begin(),
                         [](uint64_t each) { return std::bit_width(each); });
  return size;
}

LaunchPattern pattern_of(const KernelInfo& kernel, const Launch& launch) {
  LaunchPattern pattern{.global = launch.range.global, .is_aligned = is_aligned(kernel, launch)};
  for (uint32_t index = 0; index < kernel.arguments.size(); ++index)
    if (const ArgumentInfo& argument = kernel.arguments[index];
        argument.kind == ArgumentInfo::Kind::value && argument.is_integer &&
        argument.size <= sizeof(uint64_t))
      pattern.integers.push_back({index, value_of(argument, launch)});
  return pattern;
}

bool follows(const LaunchPattern& pattern, const KernelInfo& kernel, const Launch& launch) {
  const auto holds = [&](const KnownArgument& known) {
    return value_of(kernel.arguments[known.index], launch) == known.value;
  };
  return (pattern.global[0] == 0 || pattern.global == launch.range.global) &&
         std::ranges::all_of(pattern.integers, holds) &&
         (!pattern.is_aligned || is_aligned(kernel, launch));
}

void keep_common(LaunchPattern& pattern, const LaunchPattern& other) {
  std::erase_if(pattern.integers, [&](const KnownArgument& known) {
    return std::ranges::find(other.integers, known) == other.integers.end();
  });
  if (pattern.global != other.global)
    pattern.global = {};
  pattern.is_aligned &= other.is_aligned;
}

} // namespace weft::cuda
