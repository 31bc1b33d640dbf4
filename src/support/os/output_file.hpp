#pragma once

#include "support/os/descriptor.hpp"

#include <filesystem>
#include <functional>
#include <string_view>

namespace weft {

using Sink = std::function<void(std::string_view)>;
/// Gives a file's content to a sink, piece by piece, and the same each time.
using Content = std::function<void(const Sink&)>;

/// A file that the user has named for a result. It keeps what it has unless the new content fits.
/// Failures throw std::system_error.
class OutputFile {
public:
  /// Fails now if the path is wrong, so that this costs no run.
  explicit OutputFile(std::filesystem::path path);

  void write(const Content& content) const;
  void write(std::string_view bytes) const;

private:
  /// False if the file can be written but not replaced.
  bool replace(const Content& content) const;
  void overwrite(const Content& content) const;
  void fill(int file, const Content& content) const;
  [[noreturn]] void fail(int code) const;

  std::filesystem::path path_;
  std::filesystem::path target_; ///< Behind any symbolic links
  Descriptor stream_;            ///< A device, a pipe, or a name such as /dev/stdout
};

} // namespace weft
