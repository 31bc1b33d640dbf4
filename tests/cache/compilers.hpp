#pragma once

#include "artifact/channel.hpp"
#include "support/os/files.hpp"

#include <set>

namespace weft {

inline std::string read_or_nothing(const std::filesystem::path& path) {
  try {
    return read_file(path);
  } catch (const std::system_error&) {
    return "";
  }
}

/// The compiler processes that serve an application. Each holds a pidfd of it.
inline std::set<pid_t> compilers_of(pid_t application) {
  std::set<pid_t> compilers;
  const std::string line = "\nPid:\t" + std::to_string(application) + "\n";
  for (const std::filesystem::path& process : std::filesystem::directory_iterator("/proc"))
    if (read_or_nothing(process / "comm") == "weft-compiler\n" &&
        read_or_nothing(process / "fdinfo" / std::to_string(compiler_application)).find(line) !=
            std::string::npos)
      compilers.insert(std::stoi(process.filename()));
  return compilers;
}

} // namespace weft
