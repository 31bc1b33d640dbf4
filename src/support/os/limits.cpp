#include "support/os/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sys/resource.h>

namespace weft {
namespace {

bool data_limit_is_users = true;

uint64_t limit_on(int resource) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(resource, &limit);
  return limit.rlim_cur;
}

std::string note_on(int resource, char flag, const char* what, uint64_t unit, const char* units) {
  const uint64_t limit = limit_on(resource);
  return limit == RLIM_INFINITY
             ? ""
             : fmt::format(" (`ulimit -{}` limits {} to {} {})", flag, what, limit / unit, units);
}

} // namespace

uint64_t memory_limit() {
  return std::min(limit_on(RLIMIT_AS), limit_on(RLIMIT_DATA));
}

void disown_data_limit() {
  data_limit_is_users = false;
}

std::string note_on_memory_limit() {
  return note_on(RLIMIT_AS, 'v', "a process's address space", 1 << 20, "MiB") +
         (data_limit_is_users ? note_on(RLIMIT_DATA, 'd', "a process's data", 1 << 20, "MiB") : "");
}

std::string note_on_file_limit() {
  return note_on(RLIMIT_FSIZE, 'f', "files, also those in memory,", 1, "bytes");
}

std::string note_on_descriptor_limit() {
  return note_on(RLIMIT_NOFILE, 'n', "a process", 1, "descriptors");
}

std::string note_on_process_limit() {
  return note_on(RLIMIT_NPROC, 'u', "the user", 1, "threads");
}

std::string note_on_time_limit() {
  return note_on(RLIMIT_CPU, 't', "a process's processor time", 1, "s");
}

} // namespace weft
