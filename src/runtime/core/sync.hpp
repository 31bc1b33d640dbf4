#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>

namespace weft {

/// For sections far shorter than a trip to the kernel: it tries for a while before it sleeps.
class BriefMutex {
public:
  void lock() {
    if (!mutex_.try_lock())
      contend();
  }
  void unlock() { mutex_.unlock(); }

private:
  void contend();

  std::mutex mutex_;
};

/// An execution status that threads can sleep on until it is zero or less.
class Status {
public:
  explicit Status(int32_t value) : value_(value) {}

  const std::atomic<int32_t>& word() const { return value_; }
  int32_t get() const { return value_; }
  bool settled() const { return value_ <= 0; }
  void set(int32_t value) { value_ = value; }
  /// Follows the set() that settles the status.
  void wake();
  void sleep();
  /// The same, but it may return earlier, and does after `ns`.
  void nap(uint64_t ns);

private:
  std::atomic<int32_t> value_;
  std::atomic<bool> has_sleepers_ = false;
};

} // namespace weft
