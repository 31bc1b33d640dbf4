#include "compiler/process/last_words.hpp"

#include "support/os/limits.hpp"
#include "support/os/process.hpp"
#include "support/os/service.hpp"

#include <fmt/format.h>
#include <llvm/Support/ErrorHandling.h>

#include <new>

namespace weft::compiler {
namespace {

std::string out_of_memory;
bool is_short_of_memory = false;

void explain_crash(const char* description, bool is_stack_overflow) {
  if (is_stack_overflow)
    die("the compiler ran out of stack: an expression, statement or type is nested too deeply");
  write_unbuffered("the compiler crashed (");
  write_unbuffered(description);
  // Not all of LLVM and the C library checks its allocations.
  die(is_short_of_memory ? "), perhaps for want of memory" : "), which is a fault in Weft");
}

} // namespace

void die(std::string_view reason) {
  write_unbuffered(reason);
  exit_at_once(1);
}

void explain_crashes_and_limit_memory(uint64_t bytes, uint64_t stack_bytes) {
  // The library adds a note on the limits that the application has.
  out_of_memory = "the compiler ran out of memory";
  is_short_of_memory = memory_limit() <= bytes + stack_bytes;
  if (!is_short_of_memory)
    out_of_memory +=
        fmt::format("; its limit is {} MiB, which WEFT_BUILD_MEMORY sets", bytes >> 20);
  limit_own_data(bytes + stack_bytes);
  on_crash(explain_crash);
  std::set_new_handler([] { die(out_of_memory); });
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { die(out_of_memory); });
}

} // namespace weft::compiler
