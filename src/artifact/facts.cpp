#include "artifact/facts.hpp"

#include <algorithm>

namespace weft {
namespace {

bool has_zero_offset(const LaunchView& launch) {
  return launch.range.offset == Size3{};
}

bool has_small_ids(const LaunchView& launch) {
  for (size_t axis = 0; axis < 3; ++axis)
    if (launch.range.offset[axis] + launch.range.global[axis] > small_id_limit)
      return false;
  return true;
}

bool has_small_buffers(const LaunchView& launch) {
  return std::ranges::all_of(launch.memories, [](const ArgumentMemory& memory) {
    return memory.end - memory.begin <= small_id_limit;
  });
}

/// By address, since two buffers may use the same host memory.
bool has_distinct_buffers(const LaunchView& launch) {
  for (const ArgumentMemory& one : launch.memories) {
    // The host, or a kernel on another device, may be using shared memory at the same time.
    if (one.is_svm)
      return false;
    if (one.written)
      for (const ArgumentMemory& other : launch.memories)
        if (&other != &one && one.begin < other.end && other.begin < one.end)
          return false;
  }
  return true;
}

bool has_tall_range(const LaunchView& launch) {
  return launch.range.global[1] >= 16;
}

bool has_few_items(const LaunchView& launch) {
  const Size3& size = launch.range.global;
  return size[0] * size[1] * size[2] < uint64_t{4} * launch.host_threads;
}

// Facts about arguments say nothing of memory behind a pointer that the kernel finds elsewhere.
constexpr std::array rows{
    FactRow{Fact::zero_offset, "zero_offset", "the global offset is zero", has_zero_offset,
            Share::most},
    FactRow{Fact::small_ids, "small_ids", "every global id is below 2^31 - 2^16", has_small_ids,
            Share::nearly_all},
    FactRow{Fact::small_buffers, "small_buffers",
            "no argument points into more than 2^31 - 2^16 bytes", has_small_buffers,
            Share::nearly_all},
    FactRow{Fact::distinct_buffers, "distinct_buffers",
            "no argument's memory that the kernel may write overlaps another's",
            has_distinct_buffers, Share::most},
    // Only a kernel that looks at its row can gain, and most of its launches have many.
    FactRow{Fact::tall_range, "tall_range", "the range has at least 16 rows", has_tall_range,
            Share::most},
    FactRow{Fact::few_items, "few_items", "there are fewer than four work-items for each thread",
            has_few_items, Share::some},
};

} // namespace

std::span<const FactRow> fact_table() {
  return rows;
}

FactSet observe_facts(const LaunchView& launch) {
  FactSet facts;
  for (const FactRow& row : rows)
    if (row.holds(launch))
      facts.add(row.fact);
  return facts;
}

FactSet usual_facts(Share share) {
  FactSet facts;
  for (const FactRow& row : rows)
    if (row.share >= share)
      facts.add(row.fact);
  return facts;
}

} // namespace weft
