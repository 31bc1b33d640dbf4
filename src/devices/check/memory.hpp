#pragma once

#include "devices/check/shadow.hpp"
#include "runtime/device/task.hpp"

#include <map>

namespace weft::check {

class Allocation {
public:
  explicit Allocation(uint64_t size);

  std::byte* begin() const { return begin_; }
  uint64_t size() const { return size_; }
  uint64_t offset_of(Address address) const { return address - reinterpret_cast<Address>(begin_); }

  Shadow shadow;

private:
  uint64_t size_;
  Zeroed<std::byte> block_;
  std::byte* begin_;
};

/// The device's memory. Thread-safe, but only one task may run at a time.
class Memory {
public:
  /// Throws std::bad_alloc.
  std::shared_ptr<Allocation> allocate(uint64_t size);
  void free(Address address);

  /// The allocation that holds the address or ends at it; null if there is none.
  std::shared_ptr<Allocation> find(Address address) const;

  void run(const Copy& copy) const;
  void run(const Fill& fill) const;

private:
  mutable std::mutex mutex_;
  std::map<Address, std::shared_ptr<Allocation>, std::greater<>> allocations_;
};

} // namespace weft::check
