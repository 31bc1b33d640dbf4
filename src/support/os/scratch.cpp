#include "support/os/scratch.hpp"

#include <cstdlib>
#include <sys/stat.h>
#include <unistd.h>

namespace weft {
namespace {

namespace fs = std::filesystem;

bool make_own_folder(const fs::path& folder) {
  mkdir(folder.c_str(), 0700);
  struct stat status{};
  return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0 &&
         access(folder.c_str(), W_OK) == 0;
}

} // namespace

fs::path in_scratch_directory(const std::function<fs::path(const fs::path&)>& use) {
  const char* const chosen = secure_getenv("TMPDIR");
  const std::string name = "weft-" + std::to_string(geteuid());
  std::string first_failure;
  for (const fs::path parent : {chosen != nullptr ? chosen : "", "/tmp", "/dev/shm"}) {
    try {
      if (parent.is_absolute() && make_own_folder(parent / name))
        return use(parent / name);
    } catch (const std::system_error& error) {
      if (first_failure.empty())
        first_failure = error.what();
    }
  }
  throw std::runtime_error(
      !first_failure.empty()
          ? first_failure
          : "cannot make a private folder " + name +
                " for temporary files; set TMPDIR to a folder that you can write");
}

} // namespace weft
