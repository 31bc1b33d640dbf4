#include "support/os/children.hpp"

#include "support/os/files.hpp"
#include "support/os/limits.hpp"

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fmt/format.h>
#include <memory>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

namespace weft {
namespace {

/// A GPU's driver can take several seconds to start each card.
constexpr unsigned probe_seconds = 30;

/// Shared memory, which unlike a file knows no `ulimit -f`.
using Answer = std::array<char, 1 << 16>;

/// The answer's first byte tells it from the silence of a driver that calls exit().
[[noreturn]] void run_probe(const std::function<std::string()>& body, Answer& answer) {
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  const int null = open("/dev/null", O_WRONLY);
  dup2(null, STDOUT_FILENO);
  dup2(null, STDERR_FILENO);
  alarm(probe_seconds);
  std::string text;
  try {
    text = "+" + body();
  } catch (const std::exception& error) {
    text = std::string("-") + error.what();
  }
  text.copy(answer.data(), answer.size() - 1);
  _exit(0);
}

[[noreturn]] void run_confined(unsigned seconds, const std::function<bool(int)>& body,
                               int output) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPROF})
    std::signal(fault, SIG_DFL);
  const itimerval limit{.it_interval = {}, .it_value = {seconds, 0}};
  setitimer(ITIMER_PROF, &limit, nullptr);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  dup2(output, STDERR_FILENO);
  _exit(body(output) ? 0 : 1);
}

} // namespace

ProbeResult probe(const std::function<std::string()>& body) {
  void* const shared =
      mmap(nullptr, sizeof(Answer), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED)
    throw std::bad_alloc();
  const std::shared_ptr<Answer> answer(static_cast<Answer*>(shared),
                                       [](Answer* memory) { munmap(memory, sizeof(Answer)); });
  std::fflush(nullptr);
  std::signal(SIGCHLD, SIG_DFL);
  const pid_t child = fork();
  if (child < 0)
    throw_system_error("cannot start a process");
  if (child == 0)
    run_probe(body, *answer);

  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
    return {false, fmt::format("it gave no answer in {} s", probe_seconds)};
  if (WIFSIGNALED(status))
    return {false,
            fmt::format("it crashed ({}){}", strsignal(WTERMSIG(status)), note_on_memory_limit())};
  const std::string text = answer->data();
  if (text.empty())
    return {false, fmt::format("it ended the process with status {}", WEXITSTATUS(status))};
  return {text[0] == '+', text.substr(1)};
}

ChildOutput collect_from_child(unsigned seconds, const std::function<bool(int output)>& body) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    throw_system_error("cannot start a process");
  const Descriptor from_child(ends[0]);
  Descriptor to_parent(ends[1]);
  const pid_t child = fork();
  if (child < 0)
    throw_system_error("cannot start a process");
  if (child == 0)
    run_confined(seconds, body, to_parent.get());
  to_parent = {};

  ChildOutput output{.bytes = read_all(from_child.get())};
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  output.succeeded = status == 0;
  if (WIFSIGNALED(status))
    output.death = WTERMSIG(status) == SIGPROF
                       ? fmt::format("it did not finish in {} s", seconds)
                       : fmt::format("it crashed ({})", sigdescr_np(WTERMSIG(status)));
  return output;
}

} // namespace weft
