// Two clones that share the application's memory, so that the cost does not grow with its size and
// its fork handlers do not run. The first has no exit signal, which hides it from wait(). It starts
// the second and exits, and the second, now an orphan, becomes the program.
#include "support/os/spawn.hpp"

#include "support/os/cores.hpp"
#include "support/os/files.hpp"
#include "support/os/limits.hpp"
#include "support/os/signal_mask.hpp"

#include <cstring>
#include <fcntl.h>
#include <memory>
#include <sched.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

// The same function as clone(), which sanitizers intercept and mistake for a fork.
extern "C" int __clone(int (*function)(void*), void* stack, int flags, void* argument, ...);

namespace weft {
namespace {

constexpr int like_vfork = CLONE_VM | CLONE_VFORK;

struct Plan {
  char** arguments;
  char** environment;
  const int* descriptors;
  int descriptor_count;
  const Cores* cores;
  alignas(16) char stacks[2][32 << 10];
};

// The clones run on the calling thread's thread-local storage, so they make only system calls.
#define WEFT_IN_CLONE [[clang::disable_sanitizer_instrumentation, clang::no_sanitize("all")]]

WEFT_IN_CLONE void complain(const char* text) {
  const volatile char* end = text; // Lest the loop become a call of strlen
  while (*end != '\0')
    ++end;
  syscall(SYS_write, STDERR_FILENO, text, end - text);
}

WEFT_IN_CLONE int become_program(void* argument) {
  const Plan& plan = *static_cast<Plan*>(argument);
  // Ctrl-C at the terminal is for the application, which may well carry on.
  syscall(SYS_setsid);
  syscall(SYS_sched_setaffinity, 0, sizeof(Cores), plan.cores);
  for (int number = 0; number < plan.descriptor_count; ++number)
    if (syscall(SYS_dup3, plan.descriptors[number], number, 0) < 0)
      syscall(SYS_close, number);
  syscall(SYS_close_range, plan.descriptor_count, ~0U, 0);
  syscall(SYS_execve, plan.arguments[0], plan.arguments, plan.environment);
  const char* const reason = strerrordesc_np(errno);
  complain("cannot start ");
  complain(plan.arguments[0]);
  complain(": ");
  complain(reason);
  return 127;
}

WEFT_IN_CLONE int leave_orphan(void* argument) {
  Plan& plan = *static_cast<Plan*>(argument);
  char* const stack = plan.stacks[1] + sizeof plan.stacks[1];
  const int status = __clone(become_program, stack, like_vfork | SIGCHLD, argument) < 0 ? errno : 0;
  // A return would end only the thread, for which qemu takes a lock that its fork may leave held.
  return static_cast<int>(syscall(SYS_exit_group, status));
}

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings)
    pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

[[noreturn]] void fail_to_start(int code) {
  throw std::system_error(code, std::generic_category(),
                          "cannot start a process" +
                              (code == EAGAIN ? note_on_process_limit() : ""));
}

} // namespace

void spawn_detached(const std::vector<std::string>& arguments,
                    const std::vector<std::string>& environment, std::span<const int> descriptors) {
  std::vector<char*> argument_pointers = pointers_to(arguments);
  std::vector<char*> environment_pointers = pointers_to(environment);
  const auto plan = std::make_unique_for_overwrite<Plan>();
  plan->arguments = argument_pointers.data();
  plan->environment = environment_pointers.data();
  plan->cores = &process_cores();
  plan->descriptors = descriptors.data();
  plan->descriptor_count = static_cast<int>(descriptors.size());

  // One of the application's handlers must not run in a clone.
  sigset_t all;
  sigfillset(&all);
  const SignalMask blocked(all);
  char* const stack = std::end(plan->stacks[0]);
  pid_t middle = __clone(leave_orphan, stack, like_vfork, plan.get());
  if (middle < 0 && errno == EINVAL) // Emulators of other processors insist on the signal.
    middle = __clone(leave_orphan, stack, like_vfork | SIGCHLD, plan.get());
  if (middle < 0)
    fail_to_start(errno);
  int status = 0;
  waitpid(middle, &status, __WALL);
  if (WIFEXITED(status) && WEXITSTATUS(status) != 0)
    fail_to_start(WEXITSTATUS(status));
}

Descriptor open_null_device() {
  return moved_out_of_the_way(open("/dev/null", O_RDWR | O_CLOEXEC));
}

Descriptor open_own_process() {
  const int pidfd = static_cast<int>(syscall(SYS_pidfd_open, getpid(), 0));
  return pidfd >= 0 ? moved_out_of_the_way(pidfd) : Descriptor();
}

} // namespace weft
