#include "support/os/cores.hpp"

#include "support/per_process.hpp"

#include <charconv>
#include <filesystem>
#include <fstream>
#include <sched.h>
#include <unistd.h>

namespace weft {
namespace {

namespace fs = std::filesystem;

cpu_set_t* set_of(Cores& cores) {
  return reinterpret_cast<cpu_set_t*>(cores.mask.data());
}

const cpu_set_t* set_of(const Cores& cores) {
  return reinterpret_cast<const cpu_set_t*>(cores.mask.data());
}

/// By its file, since in a PID namespace /proc may number threads differently from system calls.
void add_cores_of(const fs::path& thread, Cores& cores) {
  std::ifstream status(thread / "status");
  std::string word;
  while (status >> word && word != "Cpus_allowed:") {
  }
  if (!(status >> word))
    return;
  std::erase(word, ',');
  for (size_t place = 0; place < word.size(); ++place) {
    const char* const letter = &word[word.size() - 1 - place];
    unsigned digit = 0;
    std::from_chars(letter, letter + 1, digit, 16);
    for (unsigned bit = 0; bit < 4; ++bit)
      if (digit >> bit & 1)
        CPU_SET_S(4 * place + bit, sizeof cores.mask, set_of(cores));
  }
}

struct ProcessCores : Cores {
  ProcessCores() {
    sched_getaffinity(0, sizeof mask, set_of(*this));
    if (count() == sysconf(_SC_NPROCESSORS_ONLN))
      return;
    const Cores own = *this;
    std::error_code error;
    for (fs::directory_iterator thread("/proc/self/task", error), end; thread != end;
         thread.increment(error))
      add_cores_of(thread->path(), *this);
    // A thread's mask may name cores that are not online.
    if (count() > sysconf(_SC_NPROCESSORS_ONLN))
      for (size_t core = sysconf(_SC_NPROCESSORS_ONLN); core < 8 * sizeof mask; ++core)
        if (!CPU_ISSET_S(core, sizeof mask, set_of(own)))
          CPU_CLR_S(core, sizeof mask, set_of(*this));
  }
};

} // namespace

unsigned Cores::count() const {
  return CPU_COUNT_S(sizeof mask, set_of(*this));
}

const Cores& process_cores() {
  static PerProcess<ProcessCores> cores;
  return cores.get();
}

void run_on(const Cores& cores) {
  sched_setaffinity(0, sizeof cores.mask, set_of(cores));
}

} // namespace weft
