#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

namespace weft {

/// A folder that lasts as long as a test.
class Scratch {
public:
  Scratch() {
    std::string name = std::filesystem::temp_directory_path() / "weft-test-XXXXXX";
    path_ = mkdtemp(name.data());
  }
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const std::filesystem::path& path() const { return path_; }

private:
  std::filesystem::path path_;
};

} // namespace weft
