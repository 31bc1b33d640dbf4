#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>

namespace weft::cli {

/// A file that the user has named for a result. It keeps what it has until the new content is
/// whole. Failures throw std::system_error.
class OutputFile {
public:
  /// Fails now if the path is wrong, so that this costs no run.
  explicit OutputFile(std::filesystem::path path);

  void write(const std::function<void(std::FILE*)>& print);

private:
  using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  Stream open(const std::filesystem::path& path, const char* mode) const;
  void fill(Stream stream, const std::function<void(std::FILE*)>& print) const;

  std::filesystem::path path_;
  /// A device, a pipe, or a file in a folder that cannot be written
  Stream irreplaceable_{nullptr, std::fclose};
  std::filesystem::path target_; ///< Behind any symbolic links
};

} // namespace weft::cli
