// The files of the commands that watch a program and report afterwards.
#pragma once

#include "support/descriptor.hpp"

#include <cstdio>
#include <functional>
#include <memory>
#include <string>

namespace weft::cli {

/// What the library appends to in every process of the program. It has no name in any folder, so
/// nothing can leave it behind.
class RawRecord {
public:
  /// Sets `variable` to its path.
  explicit RawRecord(const char* variable);

  const std::string& path() const { return path_; }
  bool was_used() const;

private:
  Descriptor file_;
  std::string path_;
};

/// Opened before the run, so that a wrong path costs none, and changed only by write().
class ReportFile {
public:
  explicit ReportFile(std::string path);
  ~ReportFile();

  void write(const std::function<void(std::FILE*)>& print);

private:
  std::string path_;
  bool remove_at_end_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

} // namespace weft::cli
