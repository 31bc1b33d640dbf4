#pragma once

#include "support/os/descriptor.hpp"

#include <filesystem>
#include <vector>

namespace weft::cli {

/// What the library appends to in every process of a program that is watched: a file in memory, and
/// a spare one among the temporary files (see record_file.hpp).
class RawRecord {
public:
  /// Sets `variable` to its path.
  explicit RawRecord(const char* variable);
  ~RawRecord();
  RawRecord(const RawRecord&) = delete;
  RawRecord& operator=(const RawRecord&) = delete;

  const std::vector<std::filesystem::path>& paths() const { return paths_; }
  bool was_used() const;
  bool is_whole() const;

private:
  void add(Descriptor file);

  std::vector<Descriptor> files_;
  std::vector<std::filesystem::path> paths_; ///< Of the descriptors
  std::filesystem::path spare_;
};

} // namespace weft::cli
