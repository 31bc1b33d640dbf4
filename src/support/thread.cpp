#include "support/thread.hpp"

#include "support/bytes.hpp"
#include "support/cores.hpp"
#include "support/limits.hpp"

#include <algorithm>
#include <memory>
#include <string>
#include <sys/mman.h>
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
  sched_setaffinity(0, sizeof start->cores.mask, start->cores.mask.data());
  start->function();
  return nullptr;
}

/// pthread_create gives one error for too many threads and for no room for a stack.
[[noreturn]] void explain_failure(int error, size_t stack_bytes) {
  void* const room = mmap(nullptr, stack_bytes + guard_bytes, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (room == MAP_FAILED)
    throw std::system_error(ENOMEM, std::generic_category(),
                            "cannot make a thread's stack" + note_on_memory_limit());
  munmap(room, stack_bytes + guard_bytes);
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

pthread_t start_joinable_thread(const char* name, size_t stack_bytes,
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
  return thread;
}

void start_thread(const char* name, size_t stack_bytes, std::function<void()> function) {
  pthread_detach(start_joinable_thread(name, stack_bytes, std::move(function)));
}

} // namespace weft
