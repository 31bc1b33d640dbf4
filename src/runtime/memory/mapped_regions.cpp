#include "runtime/memory/mapped_regions.hpp"

#include "support/per_process.hpp"

#include <fmt/format.h>

#include <map>

namespace weft {
namespace {

struct MappedRegion {
  const Memory* memory;
  Memory::Mapping mapping;
};

struct Records {
  std::mutex mutex;
  std::multimap<const Storage*, MappedRegion> mapped;
};

Records& records() {
  static PerProcess<Records> instance;
  return instance.get();
}

} // namespace

void note_mapping(const Memory& memory, const Memory::Mapping& mapping) {
  const std::lock_guard lock(records().mutex);
  records().mapped.insert({&memory.storage(), {&memory, mapping}});
}

void forget_mapping(const Memory& memory, const void* pointer) {
  const std::lock_guard lock(records().mutex);
  for (auto [next, end] = records().mapped.equal_range(&memory.storage()); next != end;) {
    const MappedRegion& region = next->second;
    const bool matches =
        region.memory == &memory && (!pointer || region.mapping.pointer == pointer);
    next = matches ? records().mapped.erase(next) : std::next(next);
    if (matches && pointer)
      return;
  }
}

void check_not_mapped(const Memory& memory, Interval bytes, bool writes, std::string_view kernel) {
  const std::lock_guard lock(records().mutex);
  for (auto [next, end] = records().mapped.equal_range(&memory.storage()); next != end; ++next) {
    const auto& [owner, mapping] = next->second;
    const Interval mapped{owner->offset() + mapping.bytes.begin,
                          owner->offset() + mapping.bytes.end};
    if (!mapped.overlaps(bytes) || (!writes && !mapping.writes))
      continue;
    const std::string action = fmt::format("{} {}", kernel.empty() ? "a transfer" : "the kernel",
                                           writes ? "writes" : "reads");
    return report({.kind = Finding::Kind::mapped_use,
                   .identity = fmt::format("{} {} {}", kernel, action, memory.size()),
                   .message = fmt::format("{} a buffer of {} bytes while {} bytes at offset {} are "
                                          "mapped for {}",
                                          action, memory.size(), mapped.size(), mapping.bytes.begin,
                                          mapping.writes ? "writing" : "reading"),
                   .kernel = std::string(kernel)});
  }
}

} // namespace weft
