// Compiles that no launch has to wait for.
#pragma once

#include <atomic>
#include <functional>
#include <memory>

namespace weft {

/// One piece of work in the process's queue.
class BackgroundJob {
public:
  enum class Cores : uint8_t {
    one,   ///< Such jobs run in order, so that the compiler takes no more from the application
    spare, ///< For a device that leaves the processor idle: up to half its cores take such jobs
  };

  /// Null if the queue is full or has no thread: the caller goes on with the code that it has. A
  /// job that nobody holds when its turn comes is dropped. What `work` throws is logged.
  static std::shared_ptr<BackgroundJob> start(std::function<void()> work, Cores cores = Cores::one);

  explicit BackgroundJob(std::function<void()> work);

  /// Whether the work has ended; what it wrote can then be read.
  bool done() const { return state_.load(std::memory_order_acquire) == State::done; }
  /// Does the work in this thread unless it has begun, and returns when it has ended. Returns false
  /// at once in a forked child whose parent had begun it.
  bool finish();

private:
  enum class State : uint8_t { waiting, running, done };

  void run_unless_begun();

  std::function<void()> work_;
  std::atomic<State> state_ = State::waiting;
  std::atomic<uint32_t> generation_; ///< Of the process that runs it
};

} // namespace weft
