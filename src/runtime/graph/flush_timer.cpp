#include "runtime/graph/flush_timer.hpp"

#include "runtime/graph/queue.hpp"
#include "support/os/thread.hpp"
#include "support/per_process.hpp"

namespace weft {
namespace {

constexpr std::chrono::microseconds tick{150};
/// Waking the thread costs more than many launches, so it stays up a little between bursts.
constexpr int ticks_before_sleep = 4;

} // namespace

FlushTimer& FlushTimer::instance() {
  static PerProcess<FlushTimer> timer;
  return timer.get();
}

void FlushTimer::watch(Queue& queue) {
  const std::lock_guard lock(mutex_);
  if (!running_)
    start_thread("weft-flush", 0, [this] { serve(); });
  running_ = true;
  if (std::ranges::find(queues_, &queue) == queues_.end())
    queues_.push_back(&queue);
  if (std::exchange(asleep_, false))
    called_.notify_one();
}

void FlushTimer::forget(Queue& queue) {
  const std::lock_guard lock(mutex_);
  std::erase(queues_, &queue);
}

void FlushTimer::serve() {
  std::unique_lock lock(mutex_);
  for (int idle_ticks = 0;;) {
    called_.wait_for(lock, tick);
    idle_ticks = queues_.empty() ? idle_ticks + 1 : 0;
    visit_queues(lock);
    if (idle_ticks < ticks_before_sleep)
      continue;
    asleep_ = true;
    if (!called_.wait_for(lock, longest_idleness, [&] { return !asleep_; }))
      break;
  }
  running_ = asleep_ = false;
}

void FlushTimer::visit_queues(std::unique_lock<std::mutex>& lock) {
  std::erase_if(queues_, [](Queue* queue) { return !queue->holds_launches(); });
  // The list may change meanwhile. A queue that is passed over has its turn at the next tick.
  for (size_t index = 0; index < queues_.size(); ++index) // NOLINT(modernize-loop-convert)
    if (Ref<Queue> due = queues_[index]->if_due()) {
      lock.unlock();
      std::exchange(due, {})->flush();
      lock.lock();
    }
}

} // namespace weft
