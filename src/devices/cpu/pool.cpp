#include "devices/cpu/pool.hpp"

#include "support/arch/processor.hpp"
#include "support/clock.hpp"
#include "support/os/thread.hpp"

#include <algorithm>
#include <utility>

namespace weft::cpu {
namespace {

using namespace std::chrono_literals;

constexpr uint64_t spin_ns = 100'000;

/// Spins until `done` holds, but not for long. Returns whether it does.
template <class Predicate>
bool spin_until(Predicate done) {
  const uint64_t deadline = now_ns() + spin_ns;
  do {
    for (int i = 0; i < 16; ++i) {
      if (done())
        return true;
      pause_spinning();
    }
  } while (now_ns() < deadline);
  return false;
}

bool is_over(const std::atomic<int32_t>* status) {
  return status && status->load(std::memory_order_acquire) <= 0;
}

} // namespace

Pool::Lock Pool::acquire() {
  // The mutex is held for nanoseconds, and sleeping on it costs microseconds.
  Lock lock(mutex_, std::try_to_lock);
  if (!lock && !spin_until([&] { return lock.try_lock(); }))
    lock.lock();
  return lock;
}

void Pool::submit(std::unique_ptr<Job> job) {
  const uint64_t wanted = std::min<uint64_t>(job->parallelism(), job->quota->seats);
  Lock lock = acquire();
  start_threads(wanted + jobs_.size());
  jobs_.push_back(job.get());
  std::ignore = job.release();
  submissions_.fetch_add(1, std::memory_order_relaxed);

  const uint64_t missing = wanted + jobs_.size() - 1;
  if (sleepers_ > 0 && missing >= spinners_ + sleepers_)
    worker_call_.notify_all();
  else
    for (uint64_t called = spinners_; called < missing && sleepers_ > 0; ++called)
      worker_call_.notify_one();
  if (std::exchange(reserve_asleep_, false))
    reserve_call_.notify_one();
  call_relief_if_stuck();
}

void Pool::start_threads(uint64_t wanted) {
  if (!has_reserve_) {
    start_thread("weft-reserve", worker_stack_bytes, [this] { stand_by(); });
    has_reserve_ = true;
  }
  try {
    for (uint64_t idle = sleepers_ + spinners_; workers_ + 1 < seats_ && idle < wanted; ++idle) {
      start_thread("weft-worker", worker_stack_bytes, [this] { work(); });
      ++workers_;
    }
  } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): fewer threads will do
  }
}

void Pool::call_relief_if_stuck() try {
  if (in_waiting_jobs_ < seats_ + reliefs_)
    return;
  if (const Job* job = choose(true); job && job->participants == 0) {
    start_thread("weft-relief", worker_stack_bytes, [this] { relieve(); });
    ++reliefs_;
  }
} catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the job waits for a seat
}

void Pool::relieve() {
  Arena arena;
  Lock lock = acquire();
  for (Job* job = choose(true); job && job->participants == 0; job = choose(true))
    take_part(*job, lock, arena, nullptr);
  --reliefs_;
}

Job* Pool::choose(bool is_worker) const {
  Job* chosen = nullptr;
  for (Job* job : jobs_) {
    if (job->exhausted() || !job->quota->has_room() ||
        (!is_worker && job->threads() == Job::Threads::workers))
      continue;
    if (job->participants == 0)
      return job;
    if (!chosen || job->participants < chosen->participants)
      chosen = job;
  }
  return chosen;
}

void Pool::take_part(Job& job, Lock& lock, Arena& arena, const std::atomic<int32_t>* status) {
  ++job.participants;
  job.quota->take(1);
  in_waiting_jobs_ += job.may_wait;
  call_relief_if_stuck();
  const bool first = !std::exchange(job.started, true);
  // A newer job gets a thread even while this one could use them all.
  const uint64_t submissions = submissions_.load(std::memory_order_relaxed);
  lock.unlock();
  if (first)
    job.start();
  do
    job.advance(arena, job.quota->seats);
  while (!job.exhausted() && !is_over(status) &&
         submissions_.load(std::memory_order_relaxed) == submissions);

  lock = acquire();
  const bool last = --job.participants == 0;
  job.quota->take(-1);
  in_waiting_jobs_ -= job.may_wait;
  if (!job.exhausted())
    return;
  if (const auto position = std::ranges::find(jobs_, &job); position != jobs_.end())
    jobs_.erase(position);
  if (last) {
    lock.unlock();
    std::unique_ptr<Job>(&job)->finish();
    lock = acquire();
  }
}

void Pool::work() {
  Arena arena;
  Lock lock = acquire();
  for (;;) {
    if (Job* job = choose(true)) {
      take_part(*job, lock, arena, nullptr);
      continue;
    }
    const uint64_t seen = submissions_.load(std::memory_order_relaxed);
    const auto called = [&] { return submissions_.load(std::memory_order_relaxed) != seen; };
    ++spinners_;
    lock.unlock();
    spin_until(called);
    lock = acquire();
    --spinners_;
    if (!called()) {
      ++sleepers_;
      const std::cv_status end = worker_call_.wait_for(lock, longest_idleness);
      --sleepers_;
      if (end == std::cv_status::timeout && !choose(true))
        break;
    }
  }
  --workers_;
}

void Pool::stand_by() {
  // While the pool is busy this thread polls, so that submitting needs no system call.
  constexpr int polls_before_sleep = 50;
  Lock lock = acquire();
  uint64_t seen = 0;
  for (int idle_polls = 0;;) {
    reserve_call_.wait_for(lock, spare_seat_taken_ ? 1ms : 200us);
    if (!spare_seat_taken_) {
      spare_seat_taken_ = true;
      while (Job* job = choose(true))
        take_part(*job, lock, spare_arena_, nullptr);
      spare_seat_taken_ = false;
    }
    const uint64_t submissions = submissions_.load(std::memory_order_relaxed);
    idle_polls =
        jobs_.empty() && std::exchange(seen, submissions) == submissions ? idle_polls + 1 : 0;
    if (idle_polls > polls_before_sleep) {
      reserve_asleep_ = true;
      if (!reserve_call_.wait_for(lock, longest_idleness, [&] { return !reserve_asleep_; }))
        break;
    }
  }
  has_reserve_ = reserve_asleep_ = false;
}

void Pool::assist(const std::atomic<int32_t>& status) noexcept {
  Lock lock = acquire();
  if (spare_seat_taken_)
    return;
  spare_seat_taken_ = true;
  while (!is_over(&status)) {
    if (Job* job = choose(false)) {
      take_part(*job, lock, spare_arena_, &status);
      continue;
    }
    const uint64_t seen = submissions_.load(std::memory_order_relaxed);
    lock.unlock();
    const bool news = spin_until(
        [&] { return is_over(&status) || submissions_.load(std::memory_order_relaxed) != seen; });
    lock = acquire();
    if (!news)
      break;
  }
  spare_seat_taken_ = false;
}

} // namespace weft::cpu
