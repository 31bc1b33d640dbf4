#pragma once

#include "devices/cpu/arena.hpp"
#include "runtime/device/task.hpp"
#include "support/per_process.hpp"

#include <atomic>
#include <memory>
#include <utility>

namespace weft::cpu {

/// The seats of a pool that a device or a sub-device may fill at once.
struct Quota {
  unsigned seats;
  std::shared_ptr<Quota> parent;
  // Guarded by the pool's mutex.
  unsigned taken = 0;
  uint32_t generation = 0; ///< Of the process whose threads took them

  bool has_room() const {
    return !parent || ((taken < seats || generation != fork_generation()) && parent->has_room());
  }
  void take(int count) {
    for (Quota* quota = this; quota->parent; quota = quota->parent.get()) {
      if (std::exchange(quota->generation, fork_generation()) != fork_generation())
        quota->taken = 0;
      quota->taken += count;
    }
  }
};

/// A task cut into units, which any threads may carry out in any order.
class Job {
public:
  /// Which threads may work on it.
  enum class Threads {
    workers,   ///< It may block or need a large stack
    waiting,   ///< Also the application's, while they wait
    submitting ///< It is so short that handing it over would cost more than doing it
  };

  explicit Job(Task& task) : task_(task) {}
  virtual ~Job() = default;

  Threads threads() const { return threads_; }
  /// The most threads that it can keep busy.
  uint64_t parallelism() const { return (units_ + smallest_share_ - 1) / smallest_share_; }
  bool exhausted() const { return next_.load(std::memory_order_relaxed) >= units_; }

  void begin_timing();
  /// Begins timing, and tells the task.
  void start();
  /// Does one share of the units that are left, sized for `thread_count` threads; 0 takes them all.
  void advance(Arena& arena, unsigned thread_count) noexcept;
  /// Tells the task, once every unit is done. The job may be destroyed, but not used, afterwards.
  void finish() noexcept;

  std::shared_ptr<Quota> quota;
  bool may_wait = false; ///< For a value that another thread is to write

  // Guarded by the pool's mutex.
  unsigned participants = 0;
  bool started = false;

protected:
  /// Throws Error.
  virtual void run(uint64_t begin, uint64_t end, Arena& arena) = 0;

  void plan(Threads threads, uint64_t units, uint64_t smallest_share);

private:
  void fail(int32_t status, const char* message) noexcept;

  Task& task_;
  Threads threads_ = Threads::workers;
  uint64_t units_ = 1;
  uint64_t smallest_share_ = 1;
  uint64_t start_ns_ = 0;
  std::atomic<uint64_t> next_ = 0;
  std::atomic<int32_t> status_ = 0;
  std::array<char, 192> message_{};
};

} // namespace weft::cpu
