#include "artifact/spirv_translator.hpp"

#include <cstdlib>
#include <unistd.h>
#include <vector>

namespace weft {
namespace {

// Weft's LLVM reads no bitcode newer than its own, and older translators lack SPIR-V 1.4.
constexpr int newest_release = 22;
constexpr int oldest_release = 15;

std::filesystem::path find_translator() {
  const char* const variable = std::getenv("PATH");
  const std::string search = std::string(variable ? variable : "") + ":/usr/bin:";
  std::vector<std::string> folders;
  for (size_t start = 0, end = 0; (end = search.find(':', start)) != search.npos; start = end + 1)
    if (search[start] == '/')
      folders.push_back(search.substr(start, end - start));

  for (int release = newest_release; release >= oldest_release - 1; --release) {
    const std::string suffix = release < oldest_release ? "" : "-" + std::to_string(release);
    for (std::string path : folders)
      if (access(path.append("/llvm-spirv").append(suffix).c_str(), X_OK) == 0)
        return path;
  }
  return {};
}

} // namespace

const std::filesystem::path& spirv_translator() {
  static const auto* const path = new std::filesystem::path(find_translator());
  return *path;
}

} // namespace weft
