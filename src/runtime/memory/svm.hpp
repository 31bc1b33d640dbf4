#pragma once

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
  /// Whether an allocation of at most `size` bytes holds the address.
  bool is_within(uintptr_t address, uint64_t size) const;

private:
  struct Allocation {
    std::shared_ptr<void> block;
    uint64_t size;
  };

  /// The start and size of the allocation that holds the address.
  std::optional<std::pair<uintptr_t, uint64_t>> find(uintptr_t address) const;

  mutable std::mutex mutex_;
  std::map<uintptr_t, Allocation> allocations_;
};

} // namespace weft
