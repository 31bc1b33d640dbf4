#pragma once

#include "runtime/memory/interval_set.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

namespace weft {

/// A context's shared virtual memory. The host and every device reach it at one address, so it
/// needs no coherence.
class SvmAllocations {
public:
  void add(std::shared_ptr<void> block, uint64_t size);
  /// False if no allocation starts there.
  bool remove(const void* start);
  /// The bytes from `pointer` to the end of the allocation that holds it, if one does.
  std::optional<uint64_t> room_after(const void* pointer) const;
  /// The addresses of the allocation that holds this one.
  std::optional<Interval> find(uintptr_t address) const;

private:
  struct Allocation {
    std::shared_ptr<void> block;
    uint64_t size;
  };

  mutable std::mutex mutex_;
  std::map<uintptr_t, Allocation> allocations_;
};

} // namespace weft
