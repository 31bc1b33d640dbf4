#include "cli/launch.hpp"

#include "cli/streams.hpp"
#include "support/digest.hpp"
#include "support/files.hpp"
#include "support/installation.hpp"
#include "support/scratch.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstring>
#include <sys/wait.h>
#include <unistd.h>

namespace weft::cli {
namespace {

namespace fs = std::filesystem;

bool registers(const fs::path& vendors, const std::string& entry) {
  try {
    return read_file(vendors / "weft.icd") == entry;
  } catch (const std::system_error&) {
    return false;
  }
}

/// A folder whose only .icd file names this installation's library. It is left in place, since the
/// program may start others at any later time.
fs::path vendors_folder() {
  const std::string entry = library_path().string() + "\n";
  fs::path vendors = library_path().parent_path().parent_path() / "vendors";
  if (registers(vendors, entry))
    return vendors;
  return in_scratch_directory([&](const fs::path& scratch) {
    fs::path folder = scratch / ("vendors-" + digest(entry).substr(0, 12));
    if (!registers(folder, entry)) {
      make_private_directories(folder);
      replace_file(folder / "weft.icd", entry);
    }
    return folder;
  });
}

pid_t running_program = 0;

} // namespace

void select_weft() {
  if (!fs::exists(library_path()))
    throw std::runtime_error(fmt::format("{} is missing", library_path().string()));
  // Some loaders join the folder and the file's name without a slash.
  setenv("OCL_ICD_VENDORS", (vendors_folder() / "").c_str(), 1);
  unsetenv("OCL_ICD_FILENAMES");
  unsetenv("OCL_ICD_DEFAULT_PLATFORM");
}

int replace_with(const Words& program) {
  std::vector<char*> arguments;
  for (const std::string& word : program)
    arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());
  const int error = errno;
  print_error("weft: cannot run '{}': {}\n", program[0], std::strerror(error));
  return error == ENOENT ? 127 : 126;
}

int run_to_end(const Words& program) {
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
  print_error("weft: {} was ended by a signal: {}\n", program[0], strsignal(WTERMSIG(status)));
  return 128 + WTERMSIG(status);
}

int run(const Words& program) {
  select_weft();
  return replace_with(program);
}

} // namespace weft::cli
