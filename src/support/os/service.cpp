#include "support/os/service.hpp"

#include "support/os/limits.hpp"
#include "support/os/thread.hpp"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/timerfd.h>
#include <unistd.h>

namespace weft {
namespace {

void (*crash_handler)(const char*, bool) = nullptr;
uintptr_t stack_end = 0;

void handle_fault(int number, siginfo_t* info, void* /*context*/) {
  constexpr uintptr_t near = 1 << 20;
  const auto address = reinterpret_cast<uintptr_t>(info->si_addr);
  crash_handler(sigdescr_np(number), number == SIGSEGV && address - (stack_end - near) < 2 * near);
}

void lower_limit(int resource, uint64_t value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, value);
  setrlimit(resource, &limit);
}

} // namespace

bool adopt_descriptor(int number) {
  return fcntl(number, F_SETFD, FD_CLOEXEC) == 0;
}

void start_afresh(int last_descriptor) {
  closefrom(last_descriptor + 1);
  for (int number = 1; number < SIGRTMIN; ++number)
    std::signal(number, number == SIGPIPE || number == SIGXFSZ ? SIG_IGN : SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  std::ignore = chdir("/");
}

void tune_allocator() {
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, 4 << 20);
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

void limit_own_data(uint64_t bytes) {
  lower_limit(RLIMIT_DATA, bytes);
  disown_data_limit();
}

Timer::Timer() : timer_(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)) {}

void Timer::set(unsigned seconds) const {
  const itimerspec time{.it_interval = {}, .it_value = {seconds, 0}};
  timerfd_settime(timer_.get(), 0, &time, nullptr);
}

bool Timer::wait(int socket, int process) const {
  pollfd watched[] = {{timer_.get(), POLLIN, 0}, {socket, POLLRDHUP, 0}, {process, POLLIN, 0}};
  TEMP_FAILURE_RETRY(poll(watched, std::size(watched), -1));
  return watched[0].revents != 0;
}

void write_unbuffered(std::string_view text) {
  std::ignore = write(STDERR_FILENO, text.data(), text.size());
}

void on_crash(void (*handler)(const char* description, bool is_stack_overflow)) {
  crash_handler = handler;
  lower_limit(RLIMIT_CORE, 0);
  struct sigaction action{};
  action.sa_sigaction = handle_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT})
    sigaction(fault, &action, nullptr);
}

void watch_this_stack() {
  static char handler_stack[256 << 10];
  const stack_t alternate{.ss_sp = handler_stack, .ss_flags = 0, .ss_size = sizeof handler_stack};
  sigaltstack(&alternate, nullptr);
  stack_end = own_stack().bottom;
}

} // namespace weft
