#include "support/scratch.hpp"

#include <cstdlib>
#include <sys/stat.h>
#include <unistd.h>

namespace weft {

std::filesystem::path user_scratch_directory() {
  const char* const chosen = secure_getenv("TMPDIR");
  const std::string name = "weft-" + std::to_string(geteuid());
  for (const std::filesystem::path parent : {chosen != nullptr ? chosen : "", "/tmp", "/dev/shm"}) {
    if (!parent.is_absolute())
      continue;
    std::filesystem::path folder = parent / name;
    mkdir(folder.c_str(), 0700);
    if (struct stat status{}; lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
                              status.st_uid == geteuid() &&
                              (status.st_mode & (S_IWGRP | S_IWOTH)) == 0 &&
                              access(folder.c_str(), W_OK) == 0)
      return folder;
  }
  throw std::runtime_error("cannot make a private folder " + name +
                           " for temporary files; set TMPDIR to a folder that you can write");
}

} // namespace weft
