#pragma once

#include <chrono>
#include <csignal>
#include <cstddef>
#include <functional>
#include <pthread.h>

namespace weft {

/// A thread that has had no work for this long ends. Otherwise it would keep the process alive when
/// the application's last thread has ended.
constexpr std::chrono::seconds longest_idleness{1};

/// Runs `function`, which must not throw, on a detached thread that takes none of the application's
/// asynchronous signals. `stack_bytes` may be 0 for the default. Throws std::system_error.
void start_thread(const char* name, size_t stack_bytes, std::function<void()> function);
/// The same, for a thread that the caller will join.
pthread_t start_joinable_thread(const char* name, size_t stack_bytes,
                                std::function<void()> function);

/// Gives the calling thread a signal mask for as long as it lives.
class SignalMask {
public:
  explicit SignalMask(const sigset_t& mask) { pthread_sigmask(SIG_SETMASK, &mask, &previous_); }
  ~SignalMask() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }
  SignalMask(const SignalMask&) = delete;
  SignalMask& operator=(const SignalMask&) = delete;

private:
  sigset_t previous_;
};

} // namespace weft
