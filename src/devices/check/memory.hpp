#pragma once

#include "devices/check/shadow.hpp"
#include "runtime/device/task.hpp"

#include <deque>
#include <map>
#include <optional>

namespace weft::check {

class Allocation {
public:
  explicit Allocation(uint64_t size);

  std::byte* begin() const { return begin_; }
  uint64_t size() const { return size_; }
  uint64_t offset_of(Address address) const { return address - reinterpret_cast<Address>(begin_); }

  Shadow shadow;
  std::optional<unsigned> owner; ///< The only device that reaches it; none if the host does too
  std::atomic<bool> is_freed = false;

private:
  uint64_t size_;
  Zeroed<std::byte> block_;
  std::byte* begin_;
};

/// The devices' memory. Thread-safe, but only one task may run at a time.
class Memory {
public:
  /// Throws std::bad_alloc.
  std::shared_ptr<Allocation> allocate(uint64_t size, std::optional<unsigned> owner);
  /// The latest allocations to be freed keep their addresses, so that a use of them is noticed.
  void free(Address address) noexcept;

  /// For a new allocation that the host writes directly. Throws std::bad_alloc.
  void share_with_host(const std::shared_ptr<Allocation>& allocation);
  /// Comes before a launch. It only saves time: a read finds what this has not.
  void notice_host_writes();

  /// The allocation that holds the address or ends at it; null if there is none.
  std::shared_ptr<Allocation> find(Address address) const;
  /// Also one that the address has only just missed.
  std::shared_ptr<Allocation> find_near(Address address) const;

  void run(const Copy& copy) const;
  void run(const Fill& fill) const;

private:
  /// Needs the mutex.
  void keep_freed_within(uint64_t bytes);

  mutable std::mutex mutex_;
  std::map<Address, std::shared_ptr<Allocation>, std::greater<>> allocations_;
  std::deque<Address> freed_; ///< The oldest first
  uint64_t freed_bytes_ = 0;
  /// Shared with the host, each with the launches that have seen it
  std::vector<std::pair<std::weak_ptr<Allocation>, unsigned>> fresh_;
};

} // namespace weft::check
