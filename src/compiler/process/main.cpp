// weft-compiler: one thread answers requests, and the other ends the process when it is time.
#include "artifact/channel.hpp"
#include "artifact/wire.hpp"
#include "compiler/process/last_words.hpp"
#include "compiler/serve.hpp"
#include "support/limits.hpp"
#include "support/thread.hpp"

#include <fmt/format.h>

#include <atomic>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sys/timerfd.h>
#include <unistd.h>

namespace weft::compiler {
namespace {

/// Clang recurses once or more for each term of an expression.
constexpr uint64_t largest_stack_bytes = 256 << 20;
/// An application that has stopped building gets the memory back.
constexpr time_t idle_seconds = 60;

/// Expires when a request has taken too long, or when there has been none for a while.
class Deadline {
public:
  void set(time_t seconds, bool busy) {
    const itimerspec time{.it_interval = {}, .it_value = {seconds, 0}};
    timerfd_settime(timer_, 0, &time, nullptr);
    busy_ = busy;
  }

  int descriptor() const { return timer_; }
  bool busy() const { return busy_; }

private:
  int timer_ = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
  std::atomic<bool> busy_ = false;
};

[[noreturn]] void serve(Deadline& deadline, time_t seconds) {
  watch_this_stack();
  try {
    while (const std::optional<Bytes> request = receive_message(compiler_socket)) {
      deadline.set(seconds, true);
      const Bytes reply = answer(decode<Request>(*request));
      if (reply.size() > max_message_size)
        die(fmt::format("the compiled program is larger than the limit of {} MiB",
                        max_message_size >> 20));
      deadline.set(idle_seconds, false);
      send_message(compiler_socket, reply);
    }
  } catch (const std::exception& error) {
    die(fmt::format("the compiler failed: {}", error.what()));
  }
  _exit(0);
}

/// The socket alone would not do, since a process that the application cloned may hold it open.
[[noreturn]] void watch(const Deadline& deadline, int application, time_t seconds) {
  pollfd watched[] = {{deadline.descriptor(), POLLIN, 0},
                      {compiler_socket, POLLRDHUP, 0},
                      {application, POLLIN, 0}};
  TEMP_FAILURE_RETRY(poll(watched, std::size(watched), -1));
  if (watched[0].revents != 0 && deadline.busy())
    die(fmt::format(
        "the compiler ran out of time; its limit is {} s, which WEFT_BUILD_SECONDS sets", seconds));
  _exit(0);
}

/// Drops what came from the application: descriptors (on kernels without close_range), ignored
/// and blocked signals, and a working directory that would keep its file system busy.
void start_afresh() {
  closefrom(compiler_application + 1);
  for (int number = 1; number < SIGRTMIN; ++number)
    std::signal(number, number == SIGPIPE || number == SIGXFSZ ? SIG_IGN : SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  std::ignore = chdir("/");
}

/// One heap that grows in large steps and keeps what is freed: fewer system calls and page faults.
void tune_allocator() {
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, 4 << 20);
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

[[noreturn]] void run(int argc, char** argv) {
  if (argc != 4 || fcntl(compiler_socket, F_SETFD, FD_CLOEXEC) != 0)
    die("weft-compiler is started by Weft's library; to compile a file, use `weft build`\n");
  if (std::string_view(argv[1]) != WEFT_VERSION)
    die(fmt::format("Weft {} was replaced by {}; restart the application", argv[1], WEFT_VERSION));
  const time_t seconds = std::stol(argv[2]);
  const bool has_pidfd = fcntl(compiler_application, F_SETFD, FD_CLOEXEC) == 0;

  start_afresh();
  tune_allocator();
  const uint64_t stack_bytes = std::min(largest_stack_bytes, memory_limit() / 16);
  explain_crashes_and_limit_memory(std::stoull(argv[3]), stack_bytes);
  Deadline deadline;
  start_thread("compile", stack_bytes, [&] { serve(deadline, seconds); });
  watch(deadline, has_pidfd ? compiler_application : -1, seconds);
}

} // namespace
} // namespace weft::compiler

int main(int argc, char** argv) {
  try {
    weft::compiler::run(argc, argv);
  } catch (const std::exception& error) {
    weft::compiler::die(error.what());
  }
}
