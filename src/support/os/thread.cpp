#include "support/os/thread.hpp"

#include "support/bytes.hpp"
#include "support/os/cores.hpp"
#include "support/os/limits.hpp"
#include "support/os/pages.hpp"
#include "support/os/signal_mask.hpp"

#include <algorithm>
#include <climits>
#include <linux/futex.h>
#include <memory>
#include <string>
#include <sys/syscall.h>
#include <system_error>
#include <unistd.h>

namespace weft {
namespace {

constexpr size_t max_name_length = 15;
/// Large enough that a big frame does not step over it.
constexpr size_t guard_bytes = 1 << 20;

struct Start {
  std::string name;
  std::function<void()> function;
  const Cores& cores = process_cores(); ///< The thread that starts it may be pinned
};

void* run(void* argument) {
  const std::unique_ptr<Start> start(static_cast<Start*>(argument));
  pthread_setname_np(pthread_self(), start->name.c_str());
  run_on(start->cores);
  start->function();
  return nullptr;
}

/// pthread_create gives one error for too many threads and for no room for a stack.
[[noreturn]] void explain_failure(int error, size_t stack_bytes) {
  if (!Pages(stack_bytes + guard_bytes))
    throw std::system_error(ENOMEM, std::generic_category(),
                            "cannot make a thread's stack" + note_on_memory_limit());
  throw std::system_error(error, std::generic_category(),
                          "cannot start a thread" + note_on_process_limit());
}

/// A blocked fault would kill the process without running the application's handler.
sigset_t asynchronous_signals() {
  sigset_t signals;
  sigfillset(&signals);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT})
    sigdelset(&signals, fault);
  return signals;
}

} // namespace

ThreadHandle start_joinable_thread(const char* name, size_t stack_bytes,
                                   std::function<void()> function) {
  auto start =
      std::make_unique<Start>(std::string(name).substr(0, max_name_length), std::move(function));
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setguardsize(&attributes, guard_bytes);
  if (stack_bytes != 0) {
    const size_t bytes = std::max<size_t>(stack_bytes, PTHREAD_STACK_MIN);
    pthread_attr_setstacksize(&attributes, round_up(bytes, getpagesize()));
  }

  const SignalMask inherited(asynchronous_signals());
  pthread_t thread;
  Start* const owned_by_thread = start.release();
  const int error = pthread_create(&thread, &attributes, run, owned_by_thread);
  pthread_attr_getstacksize(&attributes, &stack_bytes);
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    start.reset(owned_by_thread);
    explain_failure(error, stack_bytes);
  }
  return ThreadHandle(thread);
}

void start_thread(const char* name, size_t stack_bytes, std::function<void()> function) {
  pthread_detach(pthread_t(start_joinable_thread(name, stack_bytes, std::move(function))));
}

void join_thread(ThreadHandle thread) {
  pthread_join(pthread_t(thread), nullptr);
}

uint32_t thread_id() {
  return gettid();
}

StackExtent own_stack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0)
    return {};
  void* address = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &address, &size);
  pthread_attr_destroy(&attributes);
  const auto bottom = reinterpret_cast<uintptr_t>(address);
  return {bottom, bottom + size};
}

void sleep_on(const std::atomic<int32_t>& word, int32_t seen, uint64_t ns) {
  const timespec time{.tv_sec = static_cast<time_t>(ns / 1'000'000'000),
                      .tv_nsec = static_cast<long>(ns % 1'000'000'000)};
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, seen, ns != 0 ? &time : nullptr);
}

void wake_sleepers(const std::atomic<int32_t>& word) {
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

} // namespace weft
