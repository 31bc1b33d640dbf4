// For this folder's own use.
#pragma once

#include <csignal>
#include <pthread.h>

namespace weft {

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
