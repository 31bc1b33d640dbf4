#include "compiler/process/last_words.hpp"

#include "support/limits.hpp"

#include <fmt/format.h>
#include <llvm/Support/ErrorHandling.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <new>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

namespace weft::compiler {
namespace {

std::string out_of_memory;
bool is_short_of_memory = false;
uintptr_t stack_end = 0;

void say(std::string_view text) {
  std::ignore = write(STDERR_FILENO, text.data(), text.size());
}

void on_crash(int number, siginfo_t* info, void* /*context*/) {
  constexpr uintptr_t near = 1 << 20;
  const auto address = reinterpret_cast<uintptr_t>(info->si_addr);
  if (number == SIGSEGV && address - (stack_end - near) < 2 * near)
    die("the compiler ran out of stack: an expression, statement or type is nested too deeply");
  say("the compiler crashed (");
  say(sigdescr_np(number));
  // Not all of LLVM and the C library checks its allocations.
  die(is_short_of_memory ? "), perhaps for want of memory" : "), which is a fault in Weft");
}

void lower_limit(int resource, uint64_t value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, value);
  setrlimit(resource, &limit);
}

} // namespace

void die(std::string_view reason) {
  say(reason);
  _exit(1);
}

void explain_crashes_and_limit_memory(uint64_t bytes, uint64_t stack_bytes) {
  // The library adds a note on the limits that the application has.
  out_of_memory = "the compiler ran out of memory";
  is_short_of_memory = memory_limit() <= bytes + stack_bytes;
  if (!is_short_of_memory)
    out_of_memory +=
        fmt::format("; its limit is {} MiB, which WEFT_BUILD_MEMORY sets", bytes >> 20);
  lower_limit(RLIMIT_DATA, bytes + stack_bytes);
  disown_data_limit();
  lower_limit(RLIMIT_CORE, 0);
  std::set_new_handler([] { die(out_of_memory); });
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { die(out_of_memory); });

  struct sigaction action{};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT})
    sigaction(fault, &action, nullptr);
}

void watch_this_stack() {
  static char handler_stack[256 << 10];
  const stack_t alternate{.ss_sp = handler_stack, .ss_flags = 0, .ss_size = sizeof handler_stack};
  sigaltstack(&alternate, nullptr);

  pthread_attr_t attributes;
  void* lowest = nullptr;
  size_t size = 0;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  stack_end = reinterpret_cast<uintptr_t>(lowest);
}

} // namespace weft::compiler
