#include "runtime/checks.hpp"

#include "runtime/command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

namespace weft {
namespace {

struct MappedRegion {
  const Memory* memory;
  Memory::Mapping mapping;
};

struct Records {
  std::mutex mutex;
  std::multimap<const Storage*, MappedRegion> mapped;
  std::deque<void*> dead_objects;
};

Records& records() {
  static auto* const instance = new Records;
  return *instance;
}

/// `bytes` are in the storage, and `kernel` is empty for a transfer.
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

} // namespace

void free_object(void* object) noexcept {
  constexpr size_t most_dead_objects = 1 << 16;
  if (checking()) [[unlikely]] {
    const std::lock_guard lock(records().mutex);
    std::deque<void*>& dead = records().dead_objects;
    dead.push_back(object);
    if (dead.size() <= most_dead_objects)
      return;
    object = dead.front();
    dead.pop_front();
  }
  ::operator delete(object);
}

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

void Command::check_mappings() const {
  if (!has_task_)
    return;
  for (const Access& access : accesses_) {
    const bool is_input = runs_kernel() && (access.memory->flags() & CL_MEM_READ_ONLY) != 0;
    check_not_mapped(*access.memory, access.bytes, access.use != Use::read && !is_input,
                     runs_kernel() ? kernel_name() : "");
  }
}

} // namespace weft
