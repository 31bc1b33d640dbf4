#include "cli/doctor/findings.hpp"

#include "cli/streams.hpp"
#include "support/files.hpp"
#include "support/limits.hpp"

#include <fmt/format.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <memory>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

namespace weft::cli {
namespace {

/// A GPU's driver can take several seconds to start each card.
constexpr unsigned probe_seconds = 30;

void print_line(std::string_view label, std::string_view text) {
  while (text.ends_with('\n'))
    text.remove_suffix(1);
  for (size_t start = 0; start < text.size(); label = "") {
    const size_t end = std::min(text.find('\n', start), text.size());
    print_out("  {:<8} {}\n", label, text.substr(start, end - start));
    start = end + 1;
  }
}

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

} // namespace

void Findings::section(std::string_view title) {
  print_out("{}{}\n", std::exchange(started_, true) ? "\n" : "", title);
}

void Findings::fine(std::string_view text) {
  print_line("ok", text);
}

void Findings::note(std::string_view text, std::string_view advice) {
  print_line("note", text);
  print_line("", advice);
}

void Findings::problem(std::string_view text, std::string_view fix) {
  ++problems_;
  print_line("PROBLEM", text);
  // Only a failure that a limit may have caused names it.
  if (text.find("(`ulimit -") != std::string_view::npos)
    print_line("fix", "Raise that limit, and run this again.");
  else
    print_line("fix", fix);
}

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

} // namespace weft::cli
