#include "support/os/process.hpp"

#include "support/os/files.hpp"

#include <csignal>
#include <cstdio>
#include <cstring>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

namespace weft {
namespace {

pid_t running_program = 0;

} // namespace

uint32_t process_id() {
  return getpid();
}

void on_fork(void (*before)(), void (*in_parent)(), void (*in_child)()) {
  pthread_atfork(before, in_parent, in_child);
}

void exit_at_once(int status) {
  _exit(status);
}

const char* trusted_variable(const char* name) {
  return secure_getenv(name);
}

void set_variable(const std::string& name, const std::string& value) {
  setenv(name.c_str(), value.c_str(), 1);
}

void unset_variable(const std::string& name) {
  unsetenv(name.c_str());
}

void survive_failed_writes() {
  // Unlike SIG_IGN, a handler ends at exec, so a program inherits what this one did.
  for (const int number : {SIGPIPE, SIGXFSZ})
    if (std::signal(number, [](int) {}) == SIG_IGN)
      std::signal(number, SIG_IGN);
}

int replace_with(const std::vector<std::string>& program) {
  std::vector<char*> arguments;
  arguments.reserve(program.size() + 1);
  for (const std::string& word : program)
    arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());
  const int error = errno;
  std::fprintf(stderr, "weft: cannot run '%s': %s\n", program[0].c_str(), std::strerror(error));
  return error == ENOENT ? 127 : 126;
}

int run_to_end(const std::vector<std::string>& program) {
  std::signal(SIGCHLD, SIG_DFL);
  running_program = fork();
  if (running_program < 0)
    throw_system_error("cannot start a process");
  if (running_program == 0)
    _exit(replace_with(program));

  // The terminal sends its signals to the program as well.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGQUIT, SIG_IGN);
  std::signal(SIGTERM, [](int number) { kill(running_program, number); });
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(running_program, &status, 0));
  for (const int number : {SIGINT, SIGQUIT, SIGTERM})
    std::signal(number, SIG_DFL);
  if (!WIFSIGNALED(status))
    return WEXITSTATUS(status);
  std::fprintf(stderr, "weft: %s was ended by a signal: %s\n", program[0].c_str(),
               strsignal(WTERMSIG(status)));
  return 128 + WTERMSIG(status);
}

} // namespace weft
