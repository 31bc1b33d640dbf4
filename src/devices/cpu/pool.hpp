#pragma once

#include "devices/cpu/job.hpp"

#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

namespace weft::cpu {

constexpr uint64_t worker_stack_bytes = 64 << 20;

/// Runs jobs on `seats` threads at once.
///
/// All seats but one belong to workers, which spin briefly between jobs and then sleep. The spare
/// seat goes to an application's thread that would otherwise wait, which saves two wake-ups for
/// each blocking call. A reserve worker takes it when no such thread turns up.
///
/// While every seat is in a kernel that may be waiting, perhaps for the result of another job, a
/// relief worker runs the jobs that nobody has begun.
///
/// Its threads end only after they have been idle, so it must never be destroyed.
class Pool {
public:
  explicit Pool(unsigned seats) : seats_(seats) {}

  /// Throws if no thread can be started.
  void submit(std::unique_ptr<Job> job);
  /// Works in the spare seat until `status` is zero or less, or there is nothing to do.
  void assist(const std::atomic<int32_t>& status) noexcept;

private:
  using Lock = std::unique_lock<std::mutex>;

  Lock acquire();
  void start_threads(uint64_t wanted);
  void work();
  void stand_by();
  void call_relief_if_stuck();
  void relieve();
  Job* choose(bool is_worker) const;
  /// Called and returns with the lock held. It leaves early if `status` is zero or less.
  void take_part(Job& job, Lock& lock, Arena& arena, const std::atomic<int32_t>* status);

  const unsigned seats_;
  std::mutex mutex_;
  std::condition_variable worker_call_;
  std::condition_variable reserve_call_;
  std::vector<Job*> jobs_; ///< With units left; each belongs to the last thread that leaves it
  unsigned workers_ = 0;
  unsigned sleepers_ = 0;
  unsigned spinners_ = 0;
  unsigned reliefs_ = 0;
  unsigned in_waiting_jobs_ = 0;
  bool has_reserve_ = false;
  bool reserve_asleep_ = false;
  bool spare_seat_taken_ = false;
  Arena spare_arena_;
  alignas(64) std::atomic<uint64_t> submissions_ = 0;
};

} // namespace weft::cpu
