#pragma once

#include "support/os/process.hpp"
#include "support/os/thread.hpp"

#include <atomic>
#include <functional>
#include <future>
#include <mutex>

namespace weft {

/// A thread for work that must always happen on the same one. It has ended, with its thread-local
/// objects destroyed, when the destructor returns.
class CallThread {
public:
  CallThread(const char* name, size_t stack_bytes);
  ~CallThread();
  CallThread(const CallThread&) = delete;
  CallThread& operator=(const CallThread&) = delete;

  /// Runs `job` there, waits for it, and passes its exception on. Throws in a forked child.
  void call(const std::function<void()>& job);

private:
  enum class State : int { idle, called, ending };

  void serve();

  const uint32_t process_ = process_id();
  std::mutex calling_;
  std::atomic<State> state_ = State::idle;
  std::packaged_task<void()> task_;
  ThreadHandle thread_;
};

} // namespace weft
