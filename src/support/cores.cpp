#include "support/cores.hpp"

#include "support/per_process.hpp"

#include <charconv>
#include <filesystem>
#include <fstream>
#include <unistd.h>

namespace weft {
namespace {

namespace fs = std::filesystem;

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
        CPU_SET_S(4 * place + bit, sizeof cores.mask, cores.mask.data());
  }
}

struct ProcessCores : Cores {
  ProcessCores() {
    sched_getaffinity(0, sizeof mask, mask.data());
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
        if (!CPU_ISSET_S(core, sizeof mask, own.mask.data()))
          CPU_CLR_S(core, sizeof mask, mask.data());
  }
};

} // namespace

const Cores& process_cores() {
  static PerProcess<ProcessCores> cores;
  return cores.get();
}

} // namespace weft
