#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

namespace weft::cuda {

/// Decides who asks the card what it has finished, and how often. CUDA can only be polled or waited
/// for: its callbacks may not call it, and a wait cannot watch several streams.
///
/// A thread that waits for a result polls without pause at first, and then sleeps for a small part
/// of the time that it has waited. When nobody waits, a thread of the poller's own takes over.
class Poller {
public:
  struct Work {
    /// Finishes what can be finished, and says whether anything was. `waited_for` is false on the
    /// poller's own thread.
    std::function<bool(bool waited_for)> poll;
    std::function<bool()> is_idle;
    /// Called once the card has been idle for a moment.
    std::function<void()> rest;
  };

  explicit Poller(Work work);

  /// To be called after work has been added. It is `urgent` if something waits for its end.
  void wake(bool urgent);

  /// Polls until `status` is zero or less, or there is nothing left to finish.
  void assist(const std::atomic<int32_t>& status);

private:
  void run();

  Work work_;
  std::atomic<unsigned> assistants_ = 0;
  std::atomic<bool> asleep_ = false;
  std::atomic<bool> urgent_ = false;
  std::atomic<uint64_t> wakes_ = 0;
};

} // namespace weft::cuda
