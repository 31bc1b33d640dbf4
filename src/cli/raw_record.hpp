#pragma once

#include "support/descriptor.hpp"

#include <string>

namespace weft::cli {

/// What the library appends to in every process of a program that is watched. It lies in memory, so
/// that a full disk loses none of it, and nothing can leave it behind.
class RawRecord {
public:
  /// Sets `variable` to its path.
  explicit RawRecord(const char* variable);

  const std::string& path() const { return path_; }
  bool was_used() const;
  bool is_whole() const;

private:
  Descriptor file_;
  std::string path_;
};

} // namespace weft::cli
