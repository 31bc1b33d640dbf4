#include "cli/launch.hpp"

#include "support/digest.hpp"
#include "support/files.hpp"
#include "support/installation.hpp"
#include "support/settings.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstring>
#include <sys/stat.h>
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

/// Whoever can write to the folder chooses what the program loads.
void write_registration(const fs::path& vendors, const std::string& entry) {
  make_private_directories(vendors);
  struct stat status{};
  if (lstat(vendors.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
      status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0)
    throw std::runtime_error(fmt::format("'{}' is not yours alone", vendors.string()));
  if (!registers(vendors, entry))
    replace_file(vendors / "weft.icd", entry);
}

/// A folder whose only .icd file names this installation's library. It is not temporary, since the
/// program may start others at any later time.
fs::path vendors_folder() {
  const std::string entry = library_path().string() + "\n";
  const fs::path root = library_path().parent_path().parent_path();
  if (registers(root / "vendors", entry))
    return root / "vendors";

  const std::string name =
      fmt::format("weft-vendors-{}-{}", geteuid(), digest(entry).substr(0, 12));
  const char* const temporary = std::getenv("TMPDIR");
  std::string failure;
  for (const fs::path& parent : {settings().cache_dir, fs::path(temporary ? temporary : ""),
                                 fs::path("/tmp"), fs::path("/dev/shm")}) {
    try {
      if (!parent.is_absolute())
        continue;
      write_registration(parent / name, entry);
      return parent / name;
    } catch (const std::runtime_error& error) {
      failure += fmt::format("\n  {}", error.what());
    }
  }
  throw std::runtime_error("there is nowhere to write weft.icd; set TMPDIR" + failure);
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
  fmt::print(stderr, "weft: cannot run '{}': {}\n", program[0], std::strerror(error));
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
  fmt::print(stderr, "weft: {} was ended by a signal: {}\n", program[0],
             strsignal(WTERMSIG(status)));
  return 128 + WTERMSIG(status);
}

int run(const Words& program) {
  select_weft();
  return replace_with(program);
}

} // namespace weft::cli
